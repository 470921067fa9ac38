"""The tables that only inform: what changed, what was left out, what waits, and the files."""

from crawler.i18n import _, unpack
from crawler.push.wording import engine_name
from crawler.reasons import Reason
from crawler.report.selection import listed_pages, select
from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS, Cell, Link, Table
from crawler.store import pushes
from crawler.wording import files_to_register

_MOST_FOR_A_REASON = 200


def change_tables(survey: Survey) -> list[Table]:
    run = survey.run_id
    rows, total = select(
        survey,
        "url, reason",
        "removals WHERE profile = ? AND run = ?",
        (survey.profile, run),
    )
    removed = [(Link(url), Reason(reason).label) for url, reason in rows]
    is_changed = f"l.changed_run = {run:d} AND l.run <> {run:d}"
    tables = [
        listed_pages(survey, "added", _("Added"), "", f"l.run = {run:d}"),
        listed_pages(survey, "changed", _("Changed"), "", is_changed),
        Table("removed", _("Removed"), "", [_("URL"), _("Reason")], removed, total),
    ]
    return [table for table in tables if table.total]


def left_out_table(survey: Survey, counts: dict[Reason, int]) -> Table:
    """Each reason has its share of the rows, so that a common one hides no other."""
    cells: list[list[Cell]] = []
    for reason in counts:
        rows = survey.db.rows(
            "SELECT pages.url, detail, parent.url FROM verdicts v"
            " JOIN pages ON pages.id = v.page_id"
            " LEFT JOIN link_depths ON link_depths.page_id = v.page_id"
            " LEFT JOIN pages parent ON parent.id = parent_id"
            " WHERE profile = ? AND reason = ? ORDER BY v.page_id LIMIT ?",
            *(survey.profile, reason.value, max(_MOST_FOR_A_REASON, MOST_ROWS // len(counts))),
        )
        cells += (
            [Link(url), reason.label, unpack(detail), parent and Link(parent)]
            for url, detail, parent in sorted(rows)
        )
    return Table(
        "left-out",
        _("Addresses left out"),
        _("`sitecomb why URL` explains any one address."),
        [_("URL"), _("Reason"), _("Evidence"), _("Linked from")],
        cells,
        sum(counts.values()),
    )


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
