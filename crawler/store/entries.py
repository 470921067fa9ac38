"""What the published files are written from."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.store import pages
from crawler.store.database import Database

_ON_HOST = "(url >= ? AND url < ? OR url >= ? AND url < ?)"


class EntryRow(NamedTuple):
    url: str
    lastmod: int | None
    change_interval: int | None
    depth: int
    device: str | None
    extras: str | None
    published: int | None
    """Of an article that has extras."""


class UrlPair(NamedTuple):
    first: str
    second: str


def listed(db: Database, profile: str, host: str) -> Iterator[EntryRow]:
    """In the order of the files."""
    rows = db.stream(
        "SELECT url, lastmod, change_interval, depth, device, extras,"
        " CASE WHEN article = 1 AND extras IS NOT NULL"
        " THEN (SELECT published FROM answers WHERE answers.page_id = id) END"
        f" FROM listings JOIN pages ON id = page_id WHERE profile = ? AND {_ON_HOST}"
        " ORDER BY run, first_depth, url",
        profile,
        *_bounds(host),
    )
    return map(EntryRow._make, rows)


def dead(db: Database, host: str) -> Iterator[str]:
    query = f"SELECT url FROM dead_links JOIN pages ON id = page_id WHERE {_ON_HOST} ORDER BY url"
    for (url,) in db.stream(query, *_bounds(host)):
        yield url


def mobile_twins(db: Database, profile: str, host: str) -> Iterator[UrlPair]:
    """One to one. Where a template names one twin on many pages, only the start page keeps it."""
    rows = db.stream(
        "SELECT coalesce(min(CASE WHEN depth = 0 THEN url END), min(url)), mobile_url"
        " FROM answers JOIN listings USING (page_id) JOIN pages ON id = page_id"
        f" WHERE profile = ? AND mobile_url <> url AND {_ON_HOST}"
        " GROUP BY mobile_url HAVING count(*) = 1 OR min(depth) = 0 ORDER BY 1",
        profile,
        *_bounds(host),
    )
    yield from map(UrlPair._make, rows)


def extras_of(db: Database, profile: str, url: str) -> str | None:
    """None for a page that is not listed."""
    extras: str | None = db.value(
        "SELECT extras FROM pages JOIN listings ON profile = ? AND page_id = id WHERE key = ?",
        profile,
        url_key(url),
    )
    return extras


def _bounds(host: str) -> tuple[str, ...]:
    return (*pages.url_range("http://" + host), *pages.url_range("https://" + host))
