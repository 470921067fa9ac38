"""Passes over all of a site's addresses, for the address families and the report."""

from collections.abc import Collection, Iterator
from enum import IntFlag
from functools import partial
from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store.database import Database

SLOW_MS = 2000


class Obstacle(IntFlag):
    """What may keep a listed page out of a search engine's results."""

    NO_TITLE = 1
    SHARED_TITLE = 2
    NO_DESCRIPTION = 4
    SHARED_DESCRIPTION = 8
    NO_DATE = 16
    SCRIPT_ONLY = 32
    SLOW = 64


class FamilyMember(NamedTuple):
    id: int
    url: str
    is_article: int | None
    """None unless it is listed."""
    is_dated: bool
    reason: str | None


class PageTraits(NamedTuple):
    id: int
    title: str | None
    description_hash: int | None
    obstacles: int
    """Those that the page shows by itself."""


def in_file_order(db: Database, profile: str) -> Iterator[str]:
    query = "SELECT url FROM listings JOIN pages ON id = page_id WHERE profile = ?"
    return (url for (url,) in db.stream(query + " ORDER BY run, first_depth, url", profile))


def sample(db: Database, profile: str | None, size: int) -> list[str]:
    """Listed URLs, or with no profile any. Keys are hashes, so their order is a fair draw."""
    if profile is None:
        return db.column("SELECT url FROM pages ORDER BY key LIMIT ?", size)
    return db.column(
        "SELECT url FROM pages WHERE EXISTS"
        " (SELECT 1 FROM listings WHERE profile = ? AND page_id = id) ORDER BY key LIMIT ?",
        *(profile, size),
    )


def left_out_as(db: Database, profile: str, reason: Reason, detail: str) -> Iterator[str]:
    rows = db.stream(
        "SELECT url FROM verdicts JOIN pages ON id = page_id"
        " WHERE profile = ? AND reason = ? AND detail = ?",
        *(profile, reason.value, detail),
    )
    return (url for (url,) in rows)


def members(db: Database, profile: str) -> Iterator[FamilyMember]:
    rows = db.stream(
        "SELECT id, url, l.article, l.lastmod IS NOT NULL, v.reason FROM pages"
        " LEFT JOIN listings l ON l.profile = ? AND l.page_id = id"
        " LEFT JOIN verdicts v ON v.profile = ? AND v.page_id = id ORDER BY id",
        *(profile, profile),
    )
    return map(partial(tuple.__new__, FamilyMember), rows)


def listed(db: Database, profile: str) -> Iterator[tuple[int, str]]:
    """Each id with its URL."""
    query = "SELECT id, url FROM listings JOIN pages ON id = page_id WHERE profile = ?"
    return db.stream(query, profile)


def left_out_for(
    db: Database, profile: str, reasons: Collection[Reason]
) -> Iterator[tuple[int, str]]:
    """Each id with its URL."""
    return db.stream(
        "SELECT id, url FROM verdicts JOIN pages ON id = page_id"
        f" WHERE profile = ? AND reason IN ({', '.join('?' * len(reasons))})",
        *(profile, *(reason.value for reason in reasons)),
    )


def traits(db: Database, profile: str) -> Iterator[PageTraits]:
    """Of the listed pages. A document, or a page last read in format 1, has no latency."""
    tests = {
        Obstacle.NO_TITLE: "latency_ms IS NOT NULL AND coalesce(title, '') = ''",
        Obstacle.NO_DESCRIPTION: "latency_ms IS NOT NULL AND description_hash IS NULL",
        # A header or a seen change outranks the page's date, so then any date in it may be its own.
        Obstacle.NO_DATE: "l.article = 1"
        " AND (lastmod IS NULL OR lastmod_source IN ('sitemap', 'feed')"
        " OR lastmod_source IN ('header', 'seen') AND a.dates IS NULL)",
        Obstacle.SCRIPT_ONLY: "l.page_id IN (SELECT id FROM pages WHERE by_script = 1)",
        Obstacle.SLOW: f"latency_ms > {SLOW_MS}",
    }
    flags = " + ".join(f"CASE WHEN {test} THEN {flag:d} ELSE 0 END" for flag, test in tests.items())
    rows = db.stream(
        f"SELECT l.page_id, title, description_hash, {flags} FROM listings l"
        " JOIN answers a ON a.page_id = l.page_id WHERE profile = ? AND status = 200",
        profile,
    )
    return map(partial(tuple.__new__, PageTraits), rows)
