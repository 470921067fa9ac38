"""The first rows of a list, and its length."""

from operator import itemgetter

from crawler.report.survey import Survey
from crawler.report.table import MOST_ROWS
from crawler.store.database import Row

LISTED = (
    "listings l JOIN pages ON id = l.page_id LEFT JOIN answers a ON a.page_id = id"
    " WHERE l.profile = ?"
)


def select(
    survey: Survey, columns: str, source: str, values: Row | None = None, most: int = MOST_ROWS
) -> tuple[list[Row], int]:
    """`values` are for the marks in `source`; by default there is one, for the profile."""
    db, values = survey.db, (survey.profile,) if values is None else values
    rows = sorted(
        db.rows(f"SELECT {columns} FROM {source} LIMIT {most:d}", *values), key=itemgetter(0)
    )
    is_all = len(rows) < most
    return rows, len(rows) if is_all else db.value(f"SELECT count(*) FROM {source}", *values)
