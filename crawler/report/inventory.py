"""The tables that only inform: what changed, what was left out, what waits, and the files."""

from itertools import permutations

from crawler.explain.advice import answer_text
from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.i18n import _
from crawler.push.wording import engine_name
from crawler.reasons import Reason
from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS, UNSAFE_TO_OPEN, Cell, Link, Table, profile_name
from crawler.store import pushes
from crawler.store.findings import Excerpt, ListedPage, UnlistedPage
from crawler.store.pages import Rendered
from crawler.wording import files_to_register

_MOST_FOR_A_REASON = 200


def listed_table(
    survey: Survey, id: str, title: str, advice: str, found: Excerpt[ListedPage]
) -> Table:
    cells = [
        (
            Link(page.url, _("needs JavaScript") if page.rendered == Rendered.NEEDED else None),
            page.title,
            format_time(page.lastmod, PROFILES[survey.profile]) if page.lastmod else None,
        )
        for page in found.rows
    ]
    return Table(id, title, advice, [_("URL"), _("Title"), "lastmod"], cells, found.total)


def change_tables(survey: Survey) -> list[Table]:
    findings, run_id = survey.findings, survey.run_id
    rows, total = findings.removed(run_id)
    removed = [(Link(page.url), Reason(page.reason).label) for page in rows]
    tables = [
        listed_table(survey, "added", _("Added"), "", findings.added(run_id)),
        listed_table(survey, "changed", _("Changed"), "", findings.changed(run_id)),
        Table("removed", _("Removed"), "", [_("URL"), _("Reason")], removed, total),
    ]
    return [table for table in tables if table.total]


def one_engine_tables(survey: Survey) -> list[Table]:
    """Where the files of two profiles differ."""
    tables = []
    for listing, other in permutations(survey.records.profiles, 2):
        rows, total = survey.findings_for(other).left_out_but_listed_for(listing)
        title = _("Listed for {engine}, but left out for {other}")
        title = title.format(engine=profile_name(listing), other=profile_name(other))
        tables.append(_unlisted_table(f"only-{listing}", title, "", Excerpt(rows, total)))
    return [table for table in tables if table.total]


def _unlisted_table(id: str, title: str, advice: str, found: Excerpt[UnlistedPage]) -> Table:
    cells: list[list[Cell]] = [
        [
            Link(url, is_live=reason not in UNSAFE_TO_OPEN),
            Reason(reason).label,
            answer_text(detail),
            Link(parent) if parent else None,
        ]
        for url, reason, detail, parent in found.rows
    ]
    columns = [_("URL"), _("Reason"), _("Evidence"), _("Linked from")]
    return Table(id, title, advice, columns, cells, found.total)


def left_out_table(survey: Survey, counts: dict[Reason, int]) -> Table:
    """Each reason has its share of the rows, so that a common one hides no other."""
    limit = max(_MOST_FOR_A_REASON, MOST_ROWS // max(len(counts), 1))
    rows = [page for reason in counts for page in survey.findings.left_out(reason, limit)]
    advice = _("`sitecomb why URL` explains any one address.")
    found = Excerpt(rows, sum(counts.values()))
    return _unlisted_table("left-out", _("Addresses left out"), advice, found)


def backlog_tables(survey: Survey) -> list[Table]:
    queues = {engine: pushes.queue_of(survey.db, engine) for engine in survey.engines}
    return [
        Table(
            f"push-{engine}",
            _("Waiting for {engine}").format(engine=engine_name(engine)),
            _("`sitecomb push` sends them in this order, as far as the quota allows."),
            [_("URL"), _("Place in the queue")],
            [(Link(news.url), n) for n, news in enumerate(queue.waiting(min(total, MOST_ROWS)), 1)],
            total,
            in_csv=engine == pushes.BAIDU,
        )
        for engine, queue in queues.items()
        if (total := queue.backlog())
    ]


def files_table(survey: Survey) -> Table:
    files = [file for file in survey.records.files if file.kind != "key"]
    new = [file for file in files_to_register(survey.summary) if file.new]
    return Table(
        "files",
        _("Published files"),
        "",
        [_("URL"), _("Profile"), _("URLs"), _("Bytes")],
        [
            (Link(f.url, _("new: register it") if f in new else None), f.profile, f.urls, f.size)
            for f in files[:MOST_ROWS]
        ],
        len(files),
        in_csv=False,
    )
