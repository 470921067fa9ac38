"""Spiders' visits set against the listings and the pushes."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.pages import IS_LISTED


class Scope(NamedTuple):
    engine: str
    profile: str
    prefix: str
    """Of the URLs to consider."""


@dataclass
class FamilyVisits:
    family: str
    visits: int
    urls: int
    listed: int
    fetched: int
    """Of the listed."""
    moved_or_gone: int
    """URLs whose last visit got a redirect, 404 or 410."""
    last_visit_at: int
    example: str


@dataclass
class ErrorUrl:
    url: str
    status: int
    at: int
    listed: bool


@dataclass
class PushOutcome:
    """Of the listed URLs that the engine accepted."""

    pushed: int
    never_fetched: int
    never_fetched_urls: list[str]
    """Those that have waited longest."""
    visited_after: int
    """How many had their first visit after the push."""
    median_wait: int | None
    """In seconds, for those."""


_VISITED = (
    "spider_urls s LEFT JOIN pages p ON p.key = s.key"
    " LEFT JOIN listings l ON l.profile = ? AND l.page_id = p.id"
    " WHERE s.engine = ? AND substr(s.url, 1, ?) = ?"
)


def _values(scope: Scope) -> tuple[str, str, int, str]:
    return scope.profile, scope.engine, len(scope.prefix), scope.prefix


def count_listed(db: Database, profile: str) -> int:
    return int(db.value("SELECT count(*) FROM listings WHERE profile = ?", profile))


def families(db: Database, scope: Scope) -> Iterator[FamilyVisits]:
    """The most visited first."""
    rows = db.stream(
        "SELECT s.family, CAST(sum(s.visits) AS BIGINT), count(*), count(l.page_id),"
        " count(l.page_id + s.fetched_at),"
        " count(CASE WHEN s.last_status IN (301, 302, 303, 307, 308, 404, 410) THEN 1 END),"
        f" max(s.last_visit_at), min(s.url) FROM {_VISITED} GROUP BY s.family ORDER BY 2 DESC, 1",
        *_values(scope),
    )
    return (FamilyVisits(*row) for row in rows)


def error_urls(db: Database, scope: Scope, limit: int) -> list[ErrorUrl]:
    rows = db.rows(
        f"SELECT s.url, s.last_status, s.last_visit_at, l.page_id IS NOT NULL FROM {_VISITED}"
        " AND s.last_status >= 400 ORDER BY 4 DESC, s.visits DESC, 3 DESC, 1 LIMIT ?",
        *(*_values(scope), limit),
    )
    return [ErrorUrl(url, status, at, bool(listed)) for url, status, at, listed in rows]


def push_outcome(db: Database, scope: Scope, limit: int) -> PushOutcome | None:
    # CROSS JOIN fixes the order in which SQLite reads the tables.
    rows = db.stream(
        "SELECT p.url, u.pushed_at, s.first_visit_at, s.fetched_at FROM pushes u"
        " LEFT JOIN spider_urls s ON s.engine = u.engine AND s.key = u.key"
        " CROSS JOIN pages p CROSS JOIN listings l WHERE u.engine = ? AND u.state = 'accepted'"
        " AND p.key = u.key AND l.profile = ? AND l.page_id = p.id ORDER BY u.pushed_at, p.id",
        *(scope.engine, scope.profile),
    )
    outcome, waits = PushOutcome(0, 0, [], 0, None), []
    for url, pushed_at, first_visit_at, fetched_at in rows:
        outcome.pushed += 1
        if first_visit_at is not None and first_visit_at >= pushed_at:
            waits.append(first_visit_at - pushed_at)
        if fetched_at is None:
            outcome.never_fetched += 1
            if len(outcome.never_fetched_urls) < limit:
                outcome.never_fetched_urls.append(url)
    if waits:
        outcome.visited_after, outcome.median_wait = len(waits), median_low(waits)
    return outcome if outcome.pushed else None


def needed_urls(db: Database) -> Iterator[str]:
    """Every listed URL, and the files that are no pages and that a spider has fetched."""
    for query in (
        f"SELECT url FROM pages WHERE {IS_LISTED}",
        "SELECT url FROM spider_urls WHERE family = '' AND fetched_at IS NOT NULL",
    ):
        yield from (url for (url,) in db.stream(query))
