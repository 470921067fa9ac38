"""The URLs still to request. A row is leased to one worker, and goes when its result commits."""

import time
from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.dead_links import known_to_engines

SUSPECT_AFTER = 2
"""A row that this many workers died holding is fetched alone, so that blame falls on one URL."""
SET_ASIDE_AFTER = 5

# JSON or plain text, at an address that does not promise it.
_MAY_BE_AN_ERROR = (
    "((substr(detail, 1, 10) = 'text/plain' OR substr(detail, 1, 16) = 'application/json')"
    " AND substr(url, length(url) - 3) NOT IN ('.txt', 'json'))"
)


class Rank(IntEnum):
    """Lowest first. A known page in a full pass is ranked by the time of its last check."""

    START = -3
    HUB = -2
    QUICK = -1
    NEW = 0

    @classmethod
    def of_finds(cls, quick: bool) -> "Rank":
        """For the pages that a run turns up."""
        return cls.QUICK if quick else cls.NEW


class Lease(NamedTuple):
    page_id: int
    url: str
    hops: int
    seeded: int
    tries: int
    deaths: int
    options_hash: int | None
    etag: str | None
    last_modified: str | None
    sketch: int | None
    barren: str | None
    body_hash: int | None


def _lane(quick: bool) -> str:
    """A quick run leaves the rest of a paused full pass where it is."""
    return f"rank < {Rank.NEW if quick else 1 << 62:d}"


def add(db: Database, ids: Iterable[int], rank: Rank) -> None:
    db.execute(
        f"INSERT INTO frontier (page_id, rank) SELECT id, ? FROM pages WHERE id {db.among}"
        " ON CONFLICT (page_id) DO UPDATE SET rank = excluded.rank"
        " WHERE excluded.rank < frontier.rank",
        rank.value,
        db.numbers(ids),
    )


def add_known(db: Database, options_hash: int, rarely_since: int, dead_before: int) -> None:
    """Queue a full pass, oldest check first, so that runs cut short still reach every page.

    Downloads that are not listed, and links dead since `dead_before`, are skipped if they were
    checked since `rarely_since`.
    """
    _add_where(
        db,
        "coalesce(checked_at, 0) < ? OR quarantined = 1 OR NOT ("
        f" (coalesce(reason, '') = 'not_html' AND status = 200 AND options_hash = ?"
        f"  AND NOT {known_to_engines(db)} AND NOT {_MAY_BE_AN_ERROR})"
        " OR id IN (SELECT page_id FROM dead_links WHERE since < ?))",
        *(rarely_since, options_hash, dead_before),
    )


def add_unanswered(db: Database, options_hash: int) -> None:
    """Queue the pages that have no answer which this run can use."""
    condition = (
        "quarantined = 1 OR options_hash <> ?"
        " OR (coalesce(status, failing_since) IS NULL AND skipped IS NULL)"
    )
    _add_where(db, condition, options_hash)


def _add_where(db: Database, condition: str, *values: int) -> None:
    db.execute(
        f"INSERT INTO frontier (page_id, rank) SELECT id, coalesce(checked_at, {Rank.NEW:d})"
        f" FROM pages LEFT JOIN answers ON page_id = id WHERE {condition} ON CONFLICT DO NOTHING",
        *values,
    )


def last_check(db: Database) -> int | None:
    checked_at: int | None = db.value("SELECT max(checked_at) FROM pages")
    return checked_at


def lease(db: Database, worker: int, count: int, quick: bool, spared: bool = False) -> list[Lease]:
    """A `spared` worker gets no row that another died holding."""
    # As a plain subquery PostgreSQL might run it again for each row, and pass the limit.
    ids = db.column(
        "WITH due AS MATERIALIZED (SELECT page_id FROM frontier WHERE worker IS NULL"
        f" AND ready_at <= ? AND {_lane(quick)} {'AND deaths = 0' * spared}"
        f" ORDER BY rank, page_id LIMIT ? {db.dialect['skip_locked']}) UPDATE frontier"
        " SET worker = ? WHERE page_id IN (SELECT page_id FROM due) RETURNING page_id",
        *(time.time(), count, worker),
    )
    if not ids:
        return []
    rows = db.rows(
        "SELECT id, url, hops, seeded, tries, deaths,"
        " options_hash, etag, last_modified, sketch, barren, body_hash"
        " FROM frontier JOIN pages ON id = frontier.page_id"
        f" LEFT JOIN answers ON answers.page_id = id WHERE id {db.among} ORDER BY rank, id",
        db.numbers(ids),
    )
    return list(map(Lease._make, rows))


def finish(db: Database, ids: Collection[int]) -> None:
    db.execute(f"DELETE FROM frontier WHERE page_id {db.among}", db.numbers(ids))


def postpone(db: Database, lease: Lease, seconds: float) -> None:
    db.execute(
        "UPDATE frontier SET worker = NULL, ready_at = ?, tries = tries + 1 WHERE page_id = ?",
        time.time() + seconds,
        lease.page_id,
    )


def hand_back(db: Database, ids: Collection[int]) -> None:
    db.execute(f"UPDATE frontier SET worker = NULL WHERE page_id {db.among}", db.numbers(ids))


def release(db: Database, worker: int, died: bool) -> None:
    db.execute(
        "UPDATE frontier SET worker = NULL, deaths = deaths + ? WHERE worker = ?", int(died), worker
    )


def forget_tries(db: Database) -> None:
    """What an earlier run had to put off goes last, or it could fill every short run."""
    db.execute(
        "UPDATE frontier SET tries = 0, ready_at = 0,"
        f" rank = CASE WHEN rank < {Rank.NEW} THEN rank ELSE ? END WHERE tries > 0",
        int(time.time()),
    )


def leased(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM frontier WHERE worker IS NOT NULL"))


def size(db: Database, quick: bool) -> int:
    return int(db.value(f"SELECT count(*) FROM frontier WHERE {_lane(quick)}"))


def is_empty(db: Database, quick: bool) -> bool:
    return db.row(f"SELECT 1 FROM frontier WHERE {_lane(quick)} LIMIT 1") is None
