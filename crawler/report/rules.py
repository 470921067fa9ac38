"""The lines for sitecomb.toml that change what becomes of a family, and of no other listed page."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from crawler.i18n import _
from crawler.reasons import Reason
from crawler.report.families import Families, Family
from crawler.report.survey import Survey
from crawler.report.table import Cell, Paste
from crawler.store import census
from crawler.store.findings import TitledPage
from crawler.urls.escapes import comparable
from crawler.urls.globs import any_of
from crawler.urls.site import target_of

_UNDOING = {Reason.EXCLUDED: "exclude = false", Reason.NOT_INCLUDED: "listed = true"}


def rules_for(
    survey: Survey, shown: Sequence[Family], titled: Mapping[int, TitledPage]
) -> dict[Family, Cell]:
    """`titled` has the examples of the families."""
    db, families, plan = survey.db, survey.families, survey.records.plan
    examples = {
        family: [titled[id].url for id in family.examples if id in titled] for family in shown
    }
    wanted = {
        family
        for family, urls in examples.items()
        if _can_change(family)
        and not (plan and plan.start in urls)
        and all(_covers(family.pattern, url) for url in urls)
    }
    too_wide = set[Family]()
    for profile in survey.records.profiles:
        too_wide |= _covering_others(wanted - too_wide, families, census.listed(db, profile))
    # With these allowed, the crawl would log out, or fill a cart.
    opening = {family for family in wanted - too_wide if not family.listed}
    wanted -= _covering_others(opening, families, census.unsafe_to_request(db, survey.profile))
    allowed = survey.records.options.allow
    return {
        family: _narrow_rule(family, examples[family])
        if family in too_wide
        else _rule(family, allowed)
        for family in wanted
    }


def _can_change(family: Family) -> bool:
    if not family.pattern or family.listed:
        return bool(family.pattern)
    if Reason.ACTION in family.reasons or Reason.PRIVATE in family.reasons:
        return False
    reason = family.main_reason
    return reason is not None and (reason.is_junk or reason in (Reason.SOFT_404, *_UNDOING))


def _rule(family: Family, allowed: Sequence[str]) -> Paste:
    if family.listed:
        return _leaving_out([family.pattern])
    if setting := _UNDOING.get(family.main_reason or Reason.TRAP):
        return Paste(_("Undo your rule"), _toml_rule(family.pattern, setting))
    globs = ", ".join(map(_quoted, dict.fromkeys([*allowed, family.pattern])))
    return Paste(_("Treat as real pages"), f"allow = [{globs}]")


def _narrow_rule(family: Family, examples: Sequence[str]) -> Cell:
    """A few pages can be named one by one."""
    if len(examples) == family.listed and not any("*" in url for url in examples):
        return _leaving_out(examples)
    return _("None: the pattern also covers other listed pages.")


def _leaving_out(globs: Iterable[str]) -> Paste:
    return Paste(_("Leave out"), "\n\n".join(_toml_rule(each, "listed = false") for each in globs))


def _toml_rule(glob: str, setting: str) -> str:
    return f"[[sites.rules]]\nmatch = {_quoted(glob)}\n{setting}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too.


def _covers(pattern: str, url: str) -> bool:
    return bool(any_of([pattern]).match(comparable(target_of(url))))


def _covering_others(
    candidates: Collection[Family], families: Families, pages: Iterable[tuple[int, str]]
) -> set[Family]:
    """Those whose pattern matches one of `pages` in another family, since `*` matches a slash."""
    pending = {family for family in candidates if "*" in family.pattern}

    @cache
    def rivals(own: Family) -> frozenset[Family]:
        return frozenset(
            each for each in pending if each is not own and _may_overlap(each.pattern, own.pattern)
        )

    @cache
    def regex(group: frozenset[Family]) -> re.Pattern[str]:
        return any_of(family.pattern for family in group)

    found: set[Family] = set()
    for id, url in pages if pending else ():
        group = rivals(families.of(id))
        if group and regex(group).match(comparable(target_of(url))):
            found.update(family for family in group if _covers(family.pattern, url))
            pending -= found
            rivals.cache_clear()
    return found


def _may_overlap(one: str, other: str) -> bool:
    """What stands before the first star has to agree."""
    one, other = one.partition("*")[0], other.partition("*")[0]
    return one.startswith(other) or other.startswith(one)
