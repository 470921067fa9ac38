"""The visits of search engines' spiders, as the access logs tell them."""

from typing import NamedTuple

from crawler.hashing import url_key
from crawler.store.database import Database

FETCHED_BY_BAIDU = (
    "EXISTS (SELECT 1 FROM spider_urls su"
    " WHERE su.engine = 'baidu' AND su.key = p.key AND su.fetched_at IS NOT NULL)"
)
"""A condition on `pages p`."""


class UrlVisits(NamedTuple):
    engine: str
    visits: int
    first_visit_at: int
    last_visit_at: int
    last_status: int
    fetched_at: int | None


def of_url(db: Database, url: str) -> list[UrlVisits]:
    rows = db.rows(
        f"SELECT {', '.join(UrlVisits._fields)} FROM spider_urls"
        " WHERE engine IN (SELECT engine FROM spider_totals) AND key = ? ORDER BY engine",
        url_key(url),
    )
    return [UrlVisits(*row) for row in rows]
