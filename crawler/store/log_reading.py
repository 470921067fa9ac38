"""What one reading of the logs leaves for the next: bookmarks, DNS answers and waiting visits."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from crawler.hashing import hash64
from crawler.store import metadata
from crawler.store.database import Database

_MOST_BOOKMARKS = 5000
_MOST_ADDRESSES = 100_000
_LAST_REFUSED = "spider_last_refused_at"


class Claim(NamedTuple):
    """A request to this site in a spider's name."""

    id: int
    engine: str
    address: str
    url: str
    """Empty if it names no page to keep."""
    status: int


def bookmark(db: Database, key: int) -> dict[str, Any] | None:
    text = db.value("SELECT bookmark FROM log_bookmarks WHERE key = ?", key)
    return json.loads(text) if text else None


def save_bookmarks(db: Database, bookmarks: Mapping[int, dict[str, Any]], now: int) -> None:
    db.execute_many(
        "INSERT INTO log_bookmarks VALUES (?, ?, ?)"
        " ON CONFLICT (key) DO UPDATE SET bookmark = excluded.bookmark, used_at = excluded.used_at",
        [(key, json.dumps(each), now) for key, each in bookmarks.items()],
    )
    _keep_latest(db, "log_bookmarks", "used_at", max(_MOST_BOOKMARKS, len(bookmarks)))


def known_owners(db: Database, addresses: Iterable[str], now: int) -> dict[str, str]:
    by_key = {hash64(address.encode()): address for address in addresses}
    rows = db.rows(
        f"SELECT key, engine FROM spider_addresses WHERE key {db.among} AND expires_at > ?",
        *(db.numbers(by_key), now),
    )
    return {by_key[key]: engine for key, engine in rows}


def save_owners(db: Database, answers: Iterable[tuple[str, str, int]], now: int) -> None:
    """Each answer is an address, its engine, and when to ask again."""
    db.execute("DELETE FROM spider_addresses WHERE expires_at <= ?", now)
    db.execute_many(
        "INSERT INTO spider_addresses VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        [(hash64(address.encode()), engine, until) for address, engine, until in answers],
    )
    _keep_latest(db, "spider_addresses", "expires_at", _MOST_ADDRESSES)


def pending(db: Database, after_id: int, limit: int) -> list[Claim]:
    query = (
        f"SELECT {', '.join(Claim._fields)} FROM pending_visits WHERE id > ? ORDER BY id LIMIT ?"
    )
    return [Claim(*row) for row in db.rows(query, after_id, limit)]


def not_pending(db: Database, claims: list[Claim]) -> list[Claim]:
    ids = db.numbers(claim.id for claim in claims)
    known = set(db.column(f"SELECT id FROM pending_visits WHERE id {db.among}", ids))
    return [claim for claim in claims if claim.id not in known]


def add_pending(db: Database, claims: Iterable[Claim], now: int) -> None:
    db.execute_many(
        "INSERT INTO pending_visits VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [(*claim, now) for claim in claims],
    )


def count_pending(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM pending_visits"))


def pending_since(db: Database) -> int | None:
    since: int | None = db.value("SELECT min(since) FROM pending_visits")
    return since


def drop_pending(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM pending_visits WHERE id {db.among}", db.numbers(ids))


def drop_pending_before(db: Database, moment: int) -> None:
    db.execute("DELETE FROM pending_visits WHERE since < ?", moment)


def last_refused_at(db: Database) -> int:
    """The time of the latest line whose client was not the spider that it named, or 0."""
    return int(metadata.get(db, _LAST_REFUSED) or 0)


def note_refusal(db: Database, moment: int | None) -> None:
    """None, where agents are trusted, clears it."""
    metadata.put(db, _LAST_REFUSED, 0 if moment is None else max(moment, last_refused_at(db)))


def _keep_latest(db: Database, table: str, column: str, count: int) -> None:
    latest = f"SELECT key FROM {table} ORDER BY {column} DESC, key LIMIT ?"
    db.execute(f"DELETE FROM {table} WHERE key NOT IN ({latest})", count)
