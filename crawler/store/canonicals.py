"""The canonicals and redirects that pages name, and those canonicals that were ignored."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.hashing import url_key
from crawler.store.database import Database


class Pointer(NamedTuple):
    """A page that names another URL."""

    id: int
    url: str
    target: str
    fingerprint: int | None
    device: str | None
    is_listed: bool


class CanonicalHop(NamedTuple):
    id: int
    is_redirect: bool
    target: str | None
    fingerprint: int | None


def pointers(db: Database, profile: str) -> Iterator[Pointer]:
    rows = db.stream(
        "SELECT id, url, target, answers.fingerprint, answers.device, listings.page_id IS NOT NULL"
        " FROM answers JOIN pages ON id = answers.page_id"
        " LEFT JOIN listings ON profile = ? AND listings.page_id = id WHERE target IS NOT NULL",
        profile,
    )
    return map(Pointer._make, rows)


def pointing_at(db: Database, urls: Collection[str]) -> Iterator[tuple[int, int | None]]:
    """The id and the fingerprint of each page that names one of `urls`."""
    marks = ", ".join("?" * len(urls))
    return db.stream(f"SELECT page_id, fingerprint FROM answers WHERE target IN ({marks})", *urls)


def hop(db: Database, url: str) -> CanonicalHop | None:
    """Of a page without a trusted answer, only the id."""
    row = db.row(
        "SELECT id, reason = 'redirect', target, fingerprint FROM pages"
        " LEFT JOIN answers ON page_id = id AND quarantined = 0 WHERE key = ?",
        url_key(url),
    )
    return CanonicalHop._make(row) if row else None


def save_ignored(db: Database, causes: Iterable[tuple[int, str]]) -> None:
    db.execute("DELETE FROM ignored_canonicals")
    for chunk in chunks(causes):
        db.execute_many("INSERT INTO ignored_canonicals VALUES (?, ?)", chunk)
