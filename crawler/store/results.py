"""Figures about the verdicts and listings that a run ends with."""

from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store.database import Database


class ListingCounts(NamedTuple):
    listed: int
    added: int
    changed: int
    removed: int


class LeftOut(NamedTuple):
    reason: str
    pages: int
    example: str


def listing_counts(db: Database, profile: str, run_id: int) -> ListingCounts:
    row = db.rows(
        "SELECT count(*), count(CASE WHEN run = ? THEN 1 END),"
        " count(CASE WHEN changed_run = ? AND run <> ? THEN 1 END),"
        " (SELECT count(*) FROM removals WHERE profile = ? AND run = ?)"
        " FROM listings WHERE profile = ?",
        *(run_id, run_id, run_id, profile, run_id, profile),
    )[0]
    return ListingCounts._make(row)


def left_out(db: Database, profile: str) -> list[LeftOut]:
    """The commonest reason first."""
    rows = db.rows(
        "SELECT reason, count(*), min(url) FROM verdicts JOIN pages ON id = page_id"
        " WHERE profile = ? GROUP BY reason ORDER BY count(*) DESC, reason",
        profile,
    )
    return list(map(LeftOut._make, rows))


def counts_by_detail(db: Database, profile: str, reason: Reason) -> dict[str, int]:
    query = "SELECT detail, count(*) FROM verdicts WHERE profile = ? AND reason = ? GROUP BY detail"
    return dict(db.rows(query, profile, reason.value))


def ignored_canonicals(db: Database) -> dict[str, int]:
    """Counts by cause."""
    query = "SELECT cause, count(*) FROM ignored_canonicals GROUP BY cause ORDER BY cause"
    return dict(db.rows(query))


def has_added(db: Database, run_id: int) -> bool:
    return db.row("SELECT 1 FROM listings WHERE run = ? LIMIT 1", run_id) is not None


def nothing_qualifies(db: Database, profile: str) -> bool:
    query = "SELECT (SELECT count(*) FROM pages) = count(*) FROM verdicts WHERE profile = ?"
    return bool(db.value(query, profile))


def keep_profiles(db: Database, profiles: tuple[str, ...]) -> None:
    marks = ", ".join("?" * len(profiles))
    for table in ("listings", "verdicts"):
        db.execute(f"DELETE FROM {table} WHERE profile NOT IN ({marks})", *profiles)
