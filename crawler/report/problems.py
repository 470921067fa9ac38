"""The tables of what needs action, the most pressing first."""

from crawler.clock import clock_time
from crawler.explain.advice import IGNORED_CANONICALS, answer_text
from crawler.explain.chains import is_loop, redirect_chain
from crawler.i18n import _
from crawler.logs.survey import robots_line
from crawler.reasons import Reason
from crawler.report.inventory import listed_table
from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS, Cell, Code, Link, Links, Table
from crawler.site.census import listed_under
from crawler.store import evidence, pages

_HOLDERS_SHOWN = 20
_MOST_TRAPS = 20


def problem_tables(survey: Survey) -> list[Table]:
    makers = (_held, _broken, _failing, _chains, _rendered, _routes, _canonicals, _orphans, _traps)
    return [table for make in makers if (table := make(survey)).total]


def _held(survey: Survey) -> Table:
    rows, total = survey.findings.held_removals()
    return Table(
        "held",
        _("Removals that were held back"),
        _("These are still listed. If they are really gone, run again with --accept-changes."),
        [_("URL"), _("Reason"), _("Evidence")],
        [(Link(row.url), Reason(row.reason).label, answer_text(row.detail)) for row in rows],
        total,
    )


def _broken(survey: Survey) -> Table:
    db, (counts, holders) = survey.db, survey.broken
    worst = [id for id, _count in counts.most_common(MOST_ROWS)]
    urls = pages.urls_of(
        db, [id for target in worst for id in (target, *holders[target][:_HOLDERS_SHOWN])]
    )
    answers = {
        id: answer_text(verdict.detail) or verdict.reason.label
        for id in worst
        if (verdict := evidence.verdict_of(db, survey.profile, id))
    }

    def row(id: int) -> list[Cell]:
        shown = [Link(urls[source]) for source in holders[id][:_HOLDERS_SHOWN] if source in urls]
        return [Link(urls[id]), answers[id], counts[id], Links(shown, counts[id] - len(shown))]

    return Table(
        "broken",
        _("Broken links"),
        _("Restore or redirect each address, or correct the pages that link to it."),
        [_("URL"), _("Answer"), _("Links to it"), _("Linked from")],
        [row(id) for id in worst if id in urls and id in answers],
        len(counts),
    )


def _failing(survey: Survey) -> Table:
    rows, total = survey.findings.failing()
    zone = survey.records.timezone
    return Table(
        "failing",
        _("Listed pages that fail"),
        _("A failing page stays listed for seven days, and longer during an outage."),
        [_("URL"), _("Answer"), _("Since")],
        [
            (Link(url), answer_text(failure), clock_time(since, zone))
            for url, failure, since in rows
        ],
        total,
    )


def _chains(survey: Survey) -> Table:
    starts = pages.urls_of(survey.db, sorted(survey.chained)[:MOST_ROWS])
    chains = [redirect_chain(survey.db, url) for url in starts.values()]
    return Table(
        "chains",
        _("Redirect chains"),
        _("Each hop costs a request, and a loop never ends. Redirect straight to the end."),
        [_("URL"), _("Hops"), _("Leads to")],
        [
            (
                Link(chain[0].url, chain[0].answer),
                _("loop") if is_loop(chain) else len(chain) - 1,
                Links([Link(hop.url, hop.answer) for hop in chain[1:]], in_order=True),
            )
            for chain in sorted(chains, key=lambda chain: (not is_loop(chain), -len(chain)))
        ],
        len(survey.chained),
    )


def _rendered(survey: Survey) -> Table:
    advice = _("Their content exists only after rendering, so Baidu may not see it.")
    found = survey.findings.needing_javascript()
    return listed_table(survey, "rendered", _("Pages that need JavaScript"), advice, found)


def _routes(survey: Survey) -> Table:
    routes = survey.summary.hash_routes
    return Table(
        "routes",
        _("Routes after a #"),
        _("No sitemap can list these. Switch the app to history routing."),
        [_("Route")],
        [(route,) for route in routes],
        len(routes),
    )


def _canonicals(survey: Survey) -> Table:
    rows, total = survey.findings.ignored_canonicals()
    return Table(
        "canonicals",
        _("Canonicals that were ignored"),
        _("Correct these tags, since search engines may obey them."),
        [_("URL"), _("Canonical"), _("Reason")],
        [(Link(url), Link(to or ""), _(IGNORED_CANONICALS[cause])) for url, to, cause in rows],
        total,
    )


def _orphans(survey: Survey) -> Table:
    advice = _("They are listed, but no links lead to them from the start page. Link to them.")
    return listed_table(survey, "orphans", _("Orphans"), advice, survey.findings.orphans())


def _traps(survey: Survey) -> Table:
    def line(pattern: str) -> Cell:
        # One that begins with a wildcard would also close sections yet to come.
        if pattern.startswith("/*") or any(listed_under(survey.db, pattern)):
            return _("None: the pattern also covers real pages.")
        return Code(robots_line(pattern))

    traps = sorted(survey.summary.traps.items(), key=lambda pair: -pair[1])
    return Table(
        "traps",
        _("Traps"),
        _("Endless addresses with nothing new. They waste the visits of engines' spiders too."),
        [_("Pattern"), _("Pages left out"), _("Line for robots.txt")],
        [(Code(pattern), count, line(pattern)) for pattern, count in traps[:_MOST_TRAPS]],
        len(traps),
    )
