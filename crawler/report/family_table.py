"""The table of address families: what the site is made of, and what becomes of each part."""

from collections import Counter
from collections.abc import Mapping

from crawler.i18n import _
from crawler.report.families import Family
from crawler.report.rules import FamilyRules
from crawler.report.survey import Survey
from crawler.report.table import Cell, Links, Percent, Table, profile_name
from crawler.store import census, visit_queries
from crawler.store.findings import TitledPage
from crawler.store.visit_queries import Scope

_MOST_LISTED, _MOST_LEFT_OUT = 100, 50
_MOST_UNFOLDED = 20
_MOSTLY = 0.8


def family_table(survey: Survey) -> Table:
    every, profiles = survey.families.every, survey.records.profiles
    unlisted = [family for family in every if not family.listed]
    shown = [family for family in every[:_MOST_LISTED] if family.listed]
    shown += unlisted[:_MOST_LEFT_OUT]
    titled = survey.findings.titled([id for family in shown for id in family.examples])
    rules = FamilyRules(survey, shown, titled)
    columns: dict[str, list[Cell]] = {
        _("Address family"): [family.name for family in shown],
        _("Kind"): [*map(_kind, shown)],
    }
    listed = _("Listed for {engine}") if profiles[1:] else _("Listed")
    columns[listed.format(engine=profile_name(survey.profile))] = [each.listed for each in shown]
    for profile in profiles[1:]:
        counts = Counter(survey.families.of(id) for id, _url in census.listed(survey.db, profile))
        columns[listed.format(engine=profile_name(profile))] = [counts[each] for each in shown]
    columns[_("Left out")] = [family.left_out for family in shown]
    columns[_("With a date")] = [
        Percent(100 * family.dated // family.listed) if family.listed else None for family in shown
    ]
    if survey.spiders:
        visited = visit_queries.families(survey.db, Scope("baidu", survey.profile, ""))
        visits = {each.family: each.visits for each in visited if each.family}
        columns[_("Baidu's visits")] = [visits.get(family.pattern, 0) for family in shown]
    columns[_("Examples")] = [_examples(family, titled) for family in shown]
    columns[_("Rule to paste")] = [*map(rules.of, shown)]
    return Table(
        "families",
        _("Address families"),
        _(
            "Paste a rule at the end of this site's part of `sitecomb.toml`. An `allow` line goes "
            "right under `site =`, in the place of any earlier one. A rule that removes many "
            "pages needs one run with --accept-changes."
        ),
        list(columns),
        list(zip(*columns.values(), strict=True)),
        len(every),
        folded=min(max(len(every) - len(unlisted) + 3, 10), _MOST_UNFOLDED),
    )


def _examples(family: Family, titled: Mapping[int, TitledPage]) -> Links:
    is_live = bool(family.listed) or family.is_safe_to_open
    links = Links.titled(titled, family.examples).links
    return Links([link._replace(is_live=is_live) for link in links])


def _kind(family: Family) -> str | None:
    if not family.listed:
        return family.main_reason.label if family.main_reason else None
    if family.articles >= _MOSTLY * family.listed:
        return _("articles")
    if family.articles <= (1 - _MOSTLY) * family.listed:
        return _("lists and other pages")
    return _("articles and other pages")
