"""The tables of what needs action, the most pressing first."""

from crawler.clock import clock_time
from crawler.explain.advice import IGNORED_CANONICALS
from crawler.explain.chains import is_loop, redirect_chain
from crawler.i18n import _, unpack
from crawler.reasons import Reason
from crawler.report.selection import listed_pages, select
from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS, Cell, Link, Links, Table
from crawler.store.pages import Rendered

_HOLDERS_SHOWN = 20


def problem_tables(survey: Survey) -> list[Table]:
    makers = (_held, _broken, _failing, _chains, _rendered, _routes, _canonicals, _orphans, _traps)
    return [table for make in makers if (table := make(survey)).total]


def _held(survey: Survey) -> Table:
    rows, total = select(
        survey,
        "url, reason, detail",
        "verdicts JOIN listings USING (profile, page_id) JOIN pages ON id = page_id"
        " WHERE profile = ?",
    )
    return Table(
        "held",
        _("Removals that were held back"),
        _("These are still listed. If they are really gone, run again with --accept-changes."),
        [_("URL"), _("Reason"), _("Evidence")],
        [(Link(url), Reason(reason).label, unpack(detail)) for url, reason, detail in rows],
        total,
    )


def _broken(survey: Survey) -> Table:
    db, (counts, holders) = survey.db, survey.broken
    worst = [id for id, _count in counts.most_common(MOST_ROWS)]
    urls = survey.urls(
        [id for target in worst for id in (target, *holders[target][:_HOLDERS_SHOWN])]
    )
    query = f"SELECT page_id, reason, detail FROM verdicts WHERE profile = ? AND page_id {db.among}"
    answers = {
        id: unpack(detail) or Reason(reason).label
        for id, reason, detail in db.rows(query, survey.profile, db.numbers(worst))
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
    rows, total = select(
        survey,
        "url, failure, failing_since",
        "pages WHERE failing_since IS NOT NULL"
        " AND EXISTS (SELECT 1 FROM listings WHERE profile = ? AND page_id = id)",
    )
    zone = survey.records.timezone
    return Table(
        "failing",
        _("Listed pages that fail"),
        _("A failing page stays listed for seven days, and longer during an outage."),
        [_("URL"), _("Answer"), _("Since")],
        [(Link(url), failure, clock_time(since, zone)) for url, failure, since in rows],
        total,
    )


def _chains(survey: Survey) -> Table:
    starts = survey.urls(sorted(survey.chained)[:MOST_ROWS])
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
    condition = f"l.rendered = {Rendered.NEEDED}"
    return listed_pages(survey, "rendered", _("Pages that need JavaScript"), advice, condition)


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
    rows, total = select(
        survey,
        "url, target, cause",
        "ignored_canonicals i JOIN pages ON id = i.page_id JOIN answers a ON a.page_id = id",
        values=(),
    )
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
    condition = "l.page_id IN (SELECT page_id FROM link_depths WHERE depth IS NULL)"
    return listed_pages(survey, "orphans", _("Orphans"), advice, condition)


def _traps(survey: Survey) -> Table:
    traps = survey.summary.traps
    return Table(
        "traps",
        _("Traps"),
        _("Endless addresses with nothing new. Close them in robots.txt, or use --allow."),
        [_("Pattern"), _("Pages left out")],
        sorted(traps.items(), key=lambda pair: -pair[1])[:MOST_ROWS],
        len(traps),
    )
