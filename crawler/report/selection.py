"""The first rows of a list, and its length."""

from operator import itemgetter

from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.i18n import _
from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS, Link, Table
from crawler.store.database import Row
from crawler.store.pages import Rendered


def select(
    survey: Survey, columns: str, source: str, values: Row | None = None
) -> tuple[list[Row], int]:
    """`values` are for the marks in `source`; by default there is one, for the profile."""
    db, values = survey.db, (survey.profile,) if values is None else values
    rows = db.rows(f"SELECT {columns} FROM {source} LIMIT {MOST_ROWS}", *values)
    rows.sort(key=itemgetter(0))
    is_all = len(rows) < MOST_ROWS
    return rows, len(rows) if is_all else db.value(f"SELECT count(*) FROM {source}", *values)


def listed_pages(survey: Survey, id: str, title: str, advice: str, condition: str) -> Table:
    """`condition` is on `l`, a row of `listings`."""
    rows, total = select(
        survey,
        "url, l.rendered, title, lastmod",
        "listings l JOIN pages ON id = l.page_id LEFT JOIN answers a ON a.page_id = id"
        f" WHERE l.profile = ? AND {condition}",
    )
    cells = [
        (
            Link(url, _("needs JavaScript") if rendered == Rendered.NEEDED else None),
            name,
            lastmod and format_time(lastmod, PROFILES[survey.profile]),
        )
        for url, rendered, name, lastmod in rows
    ]
    return Table(id, title, advice, [_("URL"), _("Title"), "lastmod"], cells, total)
