"""Things that a run noticed along the way, for its summary."""

from collections.abc import Iterable
from enum import StrEnum

from crawler.i18n import edited, pack, unpack
from crawler.store.database import Database

_MOST = 50
_LONGEST = 500


class WarningKind(StrEnum):
    HASH_ROUTE = "hash_route"
    BLOCKED_ORIGIN = "blocked_origin"
    UNREAD_PAGER = "unread_pager"
    WARNING = "warning"
    REFUSAL = "refusal"
    """Why a node would not crawl."""
    NO_NODES = "no_nodes"
    """That none did, and why."""


def add(db: Database, kind: WarningKind, values: Iterable[str]) -> None:
    db.execute_many(
        "INSERT INTO warnings SELECT ?, ?"
        f" WHERE (SELECT count(*) FROM warnings WHERE kind = ?) < {_MOST} ON CONFLICT DO NOTHING",
        [(kind.value, pack(edited(value, _shortened)), kind.value) for value in values],
    )


def _shortened(text: str) -> str:
    return text[:_LONGEST].replace("\0", "")


def of(db: Database, kind: WarningKind) -> list[str]:
    return sorted(unpack(db.column("SELECT value FROM warnings WHERE kind = ?", kind.value)))


def clear(db: Database) -> None:
    db.execute("DELETE FROM warnings")
