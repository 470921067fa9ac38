"""What each engine was sent, and what came of it."""

import time
from collections.abc import Iterable
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from crawler.clock import DAY
from crawler.i18n import N_, _
from crawler.store import metadata
from crawler.store.database import Database


class PushState(StrEnum):
    WAITING = "waiting"
    """Never stored: it is the lack of a row."""
    UNSURE = "unsure"
    ACCEPTED = "accepted"
    REJECTED = "rejected"

    @property
    def label(self) -> str:
        return _(_LABELS[self])


_LABELS = {
    PushState.WAITING: N_("waiting to be pushed"),
    PushState.UNSURE: N_("pushed, but no answer came"),
    PushState.ACCEPTED: N_("pushed and accepted"),
    PushState.REJECTED: N_("pushed and rejected"),
}


class PushRecord(NamedTuple):
    engine: str
    state: PushState
    pushed_at: int | None


class QueuedUrl(NamedTuple):
    key: int
    url: str
    run: int


class PushLog:
    """What one engine was sent."""

    def __init__(self, db: Database, engine: str, preferred_profile: str) -> None:
        self.db = db
        self.engine = engine
        published = metadata.get(db, "profiles") or [preferred_profile]
        self.profile = preferred_profile if preferred_profile in published else published[0]
        self.origin: str = metadata.get(db, "origin") or ""

    def claim(self, batch: Iterable[QueuedUrl], quota: int | None = None) -> None:
        """Call it before sending: whatever happens next, these do not go out again."""
        now, state = int(time.time()), PushState.UNSURE.value
        with self.db.transaction():
            self.db.execute_many(
                "INSERT INTO pushes (engine, key, state, run, pushed_at, quota)"
                " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (engine, key) DO UPDATE SET"
                " state = excluded.state, run = excluded.run, pushed_at = excluded.pushed_at",
                [(self.engine, each.key, state, each.run, now, quota) for each in batch],
            )

    def mark(self, batch: Iterable[QueuedUrl], state: PushState) -> None:
        self.db.execute(
            f"UPDATE pushes SET state = ?, quota = NULL WHERE engine = ? AND key {self.db.among}",
            state.value,
            self.engine,
            self.db.numbers(each.key for each in batch),
        )

    def release(self, batch: Iterable[QueuedUrl]) -> None:
        """Back into the queue: the engine did not take them."""
        self.db.execute(
            f"DELETE FROM pushes WHERE engine = ? AND key {self.db.among}",
            self.engine,
            self.db.numbers(each.key for each in batch),
        )

    def has_pushed(self) -> bool:
        return self.db.row("SELECT 1 FROM pushes WHERE engine = ? LIMIT 1", self.engine) is not None

    def record_of(self, key: int) -> PushRecord | None:
        query = "SELECT state, pushed_at FROM pushes WHERE engine = ? AND key = ?"
        row = self.db.row(query, self.engine, key)
        return PushRecord(self.engine, PushState(row[0]), row[1]) if row else None

    @property
    def paused_until(self) -> int | None:
        """While the engine's Retry-After lasts."""
        until: int = metadata.get(self.db, f"{self.engine}_paused_until") or 0
        # No pause is longer than a day, unless the clock was wrong.
        return until if 0 < until - time.time() <= DAY + 1 else None

    def pause(self, seconds: float) -> None:
        metadata.put(self.db, f"{self.engine}_paused_until", ceil(time.time() + seconds))

    def unsure(self) -> int:
        sql = "SELECT count(*) FROM pushes WHERE engine = ? AND state = 'unsure'"
        return int(self.db.value(sql, self.engine))
