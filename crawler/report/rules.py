"""The lines for sitecomb.toml that change what becomes of a family, and of no other listed page."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

from crawler.i18n import _
from crawler.reasons import Reason
from crawler.report.families import Families, Family
from crawler.report.survey import Survey
from crawler.report.table import UNSAFE_TO_OPEN, Cell, Paste
from crawler.store import census
from crawler.store.findings import TitledPage
from crawler.urls.escapes import comparable
from crawler.urls.globs import any_of
from crawler.urls.site import target_of

_UNDOING = {Reason.EXCLUDED: "exclude = false", Reason.NOT_INCLUDED: "listed = true"}
_LIFTED_BY_LISTED = (Reason.NOT_INCLUDED, Reason.CLUTTER, Reason.PROFILE)
_MOST_EXCEPTIONS = 8


class FamilyRules:
    def __init__(
        self, survey: Survey, shown: Sequence[Family], titled: Mapping[int, TitledPage]
    ) -> None:
        """`titled` has the examples of the families."""
        db, families, records = survey.db, survey.families, survey.records
        self._allowed = records.options.allow
        self._examples = {
            family: [titled[id].url for id in family.examples if id in titled] for family in shown
        }
        start = records.plan and records.plan.start
        wanted = [
            family
            for family, urls in self._examples.items()
            if _can_change(family)
            and start not in urls
            and all(_covers(family.pattern, url) for url in urls)
        ]
        listed = chain.from_iterable(census.listed(db, profile) for profile in records.profiles)
        self._covered = _covered_families(wanted, families, listed)

        def reach(candidates: list[Family], reasons: Collection[Reason]) -> set[Family]:
            pages = census.left_out_for(db, survey.profile, reasons)
            covered = _covered_families(candidates, families, pages)
            return {f for f in candidates if covered[f] or not f.reasons.keys().isdisjoint(reasons)}

        # With these allowed, the crawl would log out, or fill a cart.
        self._unsafe = reach([family for family in wanted if not family.listed], UNSAFE_TO_OPEN)
        exceptions = [*self._covered.keys() & set().union(*self._covered.values())]
        self._restorable = set(exceptions) - reach(exceptions, _LIFTED_BY_LISTED)

    def of(self, family: Family) -> Cell:
        if family not in self._covered or family in self._unsafe:
            return None
        rule = self._leaving_out(family) if family.listed else self._taking_in(family)
        return rule or _("None: the pattern also covers other listed pages.")

    def _leaving_out(self, family: Family) -> Paste | None:
        covered, examples = self._covered[family], self._examples[family]
        if covered and len(examples) == family.listed and not any("*" in url for url in examples):
            rules = [_toml_rule(url, "listed = false") for url in examples]
        elif all(self._can_except(other, family) for other in covered) and not _is_cut(covered):
            rules = [_toml_rule(family.pattern, "listed = false")]
            rules += sorted(_toml_rule(other.pattern, "listed = true") for other in covered)
        else:
            return None
        return Paste(_("Leave out"), "\n\n".join(rules))

    def _can_except(self, other: Family, family: Family) -> bool:
        """Whether a later rule can list `other` again, and nothing else with it."""
        if other not in self._restorable:
            return False
        return family not in self._covered[other] and not _is_cut(self._covered[other])

    def _taking_in(self, family: Family) -> Paste | None:
        if self._covered[family]:
            return None
        if (reason := family.main_reason) in _UNDOING:
            return Paste(_("Undo your rule"), _toml_rule(family.pattern, _UNDOING[reason]))
        globs = ", ".join(map(_quoted, dict.fromkeys([*self._allowed, family.pattern])))
        return Paste(_("Treat as real pages"), f"allow = [{globs}]")


def _can_change(family: Family) -> bool:
    if family.listed:
        return bool(family.pattern)
    # A pattern that begins with a wildcard would also take in sections yet to come.
    if not family.pattern or family.pattern.startswith("/*"):
        return False
    reason = family.main_reason
    return reason is not None and (reason.is_junk or reason in (Reason.SOFT_404, *_UNDOING))


def _toml_rule(glob: str, setting: str) -> str:
    return f"[[sites.rules]]\nmatch = {_quoted(glob)}\n{setting}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's escapes are TOML's too.


def _covers(pattern: str, url: str) -> bool:
    return bool(any_of([pattern]).match(comparable(target_of(url))))


def _is_cut(covered: set[Family]) -> bool:
    return len(covered) > _MOST_EXCEPTIONS


def _covered_families(
    candidates: Collection[Family], families: Families, pages: Iterable[tuple[int, str]]
) -> dict[Family, set[Family]]:
    """For each, the other families of `pages` that its pattern reaches, as `*` matches a slash.

    A set grows no further once it `_is_cut`.
    """
    covered: dict[Family, set[Family]] = {family: set() for family in candidates}
    wild = [family for family in candidates if "*" in family.pattern]
    tests: dict[Family, re.Pattern[str] | None] = {}

    def rivals(own: Family) -> tuple[Family, ...]:
        return tuple(
            each
            for each in wild
            if each is not own
            and not (own in covered[each] or _is_cut(covered[each]))
            and _may_overlap(each.pattern, own.pattern)
        )

    @cache
    def regex(group: tuple[Family, ...]) -> re.Pattern[str] | None:
        return any_of(family.pattern for family in group) if group else None

    for id, url in pages if wild else ():
        if (own := families.of(id)) not in tests:
            tests[own] = regex(rivals(own))
        if (test := tests[own]) and test.match(comparable(target_of(url))):
            for family in rivals(own):
                if _covers(family.pattern, url):
                    covered[family].add(own)
            del tests[own]
    return covered


def _may_overlap(one: str, other: str) -> bool:
    """What stands before the first star has to agree."""
    one, other = one.partition("*")[0], other.partition("*")[0]
    return one.startswith(other) or other.startswith(one)
