"""Things that a run noticed along the way, for its summary."""

from collections.abc import Iterable
from enum import StrEnum

from crawler.store.database import Database

_MOST = 50


class Remark(StrEnum):
    HASH_ROUTE = "hash_route"
    BLOCKED_ORIGIN = "blocked_origin"
    WARNING = "warning"
    REFUSAL = "refusal"
    """Why a node would not crawl."""
    NO_NODES = "no_nodes"
    """That none did, and why."""


def add(db: Database, kind: Remark, values: Iterable[str]) -> None:
    db.execute_many(
        "INSERT INTO remarks SELECT ?, ?"
        f" WHERE (SELECT count(*) FROM remarks WHERE kind = ?) < {_MOST} ON CONFLICT DO NOTHING",
        [(kind.value, value[:500].replace("\0", ""), kind.value) for value in values],
    )


def of(db: Database, kind: Remark) -> list[str]:
    return sorted(db.column("SELECT value FROM remarks WHERE kind = ?", kind.value))


def clear(db: Database) -> None:
    db.execute("DELETE FROM remarks")
