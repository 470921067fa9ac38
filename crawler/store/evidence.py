"""What the store holds about one URL, for `why`. All but two queries are look-ups by key."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.i18n import unpack
from crawler.reasons import Reason, Verdict
from crawler.store.database import Database
from crawler.store.pages import IS_LISTED

_MOST_SIMILAR = 20


class PageEvidence(NamedTuple):
    title: str | None = None
    status: int | None = None
    checked_at: int | None = None
    failure: str | None = None
    failing_since: int | None = None
    dead_since: int | None = None
    canonical_ignored: str | None = None
    sitemap: str | None = None
    seeded: int = 0
    by_script: int = 0
    rendered: int | None = None
    is_article: int | None = None
    """None unless it was read as a page."""
    reason: str | None = None
    detail: str | None = None
    target: str | None = None


class DateEvidence(NamedTuple):
    lastmod: int | None
    source: str | None
    text: str | None
    slot: str | None
    edited_part: str | None


class Removal(NamedTuple):
    removed_at: int
    reason: str


class FilePosition(NamedTuple):
    """Files hold their URLs in this order."""

    run: int
    first_depth: int
    url: str


def of_page(db: Database, url: str) -> PageEvidence:
    """An unknown URL has none."""
    row = db.row(
        "SELECT title, status, checked_at, failure, failing_since, since, cause, documents.url,"
        " seeded, by_script, rendered, CASE WHEN fingerprint IS NOT NULL THEN article END,"
        " reason, detail, target FROM pages"
        " LEFT JOIN answers ON answers.page_id = pages.id"
        " LEFT JOIN dead_links ON dead_links.page_id = pages.id"
        " LEFT JOIN ignored_canonicals ON ignored_canonicals.page_id = pages.id"
        " LEFT JOIN documents ON documents.id = sitemap_id WHERE pages.key = ?",
        url_key(url),
    )
    return PageEvidence(*unpack(row or ()))


def date_of(db: Database, profile: str, page_id: int | None) -> DateEvidence | None:
    """None if the page is not listed."""
    row = db.row(
        "SELECT lastmod, lastmod_source, date_text, date_slot, edited_part FROM listings"
        " WHERE profile = ? AND page_id = ?",
        *(profile, page_id),
    )
    return DateEvidence(*row) if row else None


def verdict_of(db: Database, profile: str, page_id: int | None) -> Verdict | None:
    query = "SELECT reason, detail FROM verdicts WHERE profile = ? AND page_id = ?"
    found = db.rows(query, profile, page_id)
    return next((Verdict(Reason(reason), unpack(detail)) for reason, detail in found), None)


def removal_of(db: Database, profile: str, url: str) -> Removal | None:
    query = "SELECT removed_at, reason FROM removals WHERE profile = ? AND key = ?"
    row = db.row(query, profile, url_key(url))
    return Removal(*row) if row else None


def position_of(db: Database, profile: str, url: str) -> FilePosition | None:
    """None if the URL is not listed."""
    row = db.row(
        "SELECT run, first_depth, url FROM pages JOIN listings ON page_id = id"
        " WHERE key = ? AND profile = ?",
        *(url_key(url), profile),
    )
    return FilePosition(*row) if row else None


def in_any_case(db: Database, urls: Collection[str]) -> dict[str, int]:
    """Ids by URL. No index serves this, so the cheap test of length comes first."""
    if not urls:
        return {}
    lengths = list(map(len, urls))
    rows = db.rows(
        "SELECT url, id FROM pages WHERE length(url) BETWEEN ? AND ?"
        f" AND lower(url) IN ({', '.join('?' * len(urls))}) ORDER BY id LIMIT {_MOST_SIMILAR}",
        *(min(lengths), max(lengths), *map(str.lower, urls)),
    )
    return dict(rows)


def listed_like(db: Database, glob: str) -> Iterator[str]:
    """The listed URLs that end in what `glob` matches: all that it covers, and perhaps more."""
    pattern = glob.translate({ord(mark): "!" + mark for mark in "!%_"}).replace("*", "%")
    query = f"SELECT url FROM pages WHERE url LIKE ? ESCAPE '!' AND {IS_LISTED}"
    return (url for (url,) in db.stream(query, "%" + pattern))
