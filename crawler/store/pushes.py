"""The push queue. It is no table of its own: it is what is published, less what was sent."""

from collections.abc import Collection
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.reasons import Reason
from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.push_log import PushLog, PushState, QueuedUrl

BAIDU, INDEXNOW = "baidu", "indexnow"

# Removals that an engine will see for itself when it visits. The others are not its news.
_VISIBLE_REMOVALS = ", ".join(
    f"'{reason}'"
    for reason in (
        Reason.NOT_FOUND,
        Reason.HTTP_STATUS,
        Reason.SOFT_404,
        Reason.REDIRECT,
        Reason.NOINDEX,
        Reason.CANONICAL,
    )
)
# CROSS JOIN fixes the order in which SQLite reads the tables.
_LISTED = "listings l CROSS JOIN pages p WHERE p.id = l.page_id AND l.profile = ?"
_SENT = "SELECT 1 FROM pushes s WHERE s.engine = ? AND s.key = p.key"
_SENT_AND_LISTED = (
    "SELECT count(*) FROM pushes s CROSS JOIN pages p CROSS JOIN listings l"
    " WHERE s.engine = ? AND p.key = s.key AND l.profile = ? AND l.page_id = p.id"
)
_ONE_PAGE = "l.page_id = (SELECT id FROM pages WHERE key = ?)"
_REMOVAL_HELD = (
    "CASE WHEN p.quarantined = 0 THEN 0 ELSE"
    " (SELECT count(*) FROM verdicts v WHERE v.profile = l.profile AND v.page_id = p.id) END"
)
_UNDER = "substr(p.url, 1, ?) = ?"


class PushRecord(NamedTuple):
    engine: str
    state: PushState
    pushed_at: int | None


class BaiduQueue(PushLog):
    """Each listed URL of the main origin, once in its life, the best first."""

    def __init__(self, db: Database) -> None:
        super().__init__(db, BAIDU, "baidu")
        self._waiting = f"{_LISTED} AND {_UNDER} AND NOT EXISTS ({_SENT})"
        self._values = (self.profile, *_prefix(self.origin), BAIDU)

    def waiting(self, limit: int) -> list[QueuedUrl]:
        rows = self.db.rows(
            f"SELECT p.key, p.url, l.run FROM {self._waiting}"
            f" ORDER BY {_REMOVAL_HELD}, l.run DESC, l.article DESC,"
            " coalesce(l.lastmod, 0) DESC, l.first_depth, l.page_id LIMIT ?",
            *self._values,
            limit,
        )
        return [QueuedUrl(*row) for row in rows]

    def holds(self, key: int) -> bool:
        return bool(
            self.db.row(f"SELECT 1 FROM {self._waiting} AND {_ONE_PAGE}", *self._values, key)
        )

    def backlog(self) -> int:
        if self.db.row("SELECT 1 FROM hosts WHERE origin <> ? LIMIT 1", self.origin):
            return int(self.db.value(f"SELECT count(*) FROM {self._waiting}", *self._values))
        # With one host no URL needs reading, and a large site has sent few of its pages.
        listed = self.db.value("SELECT count(*) FROM listings WHERE profile = ?", self.profile)
        return int(listed - self.db.value(_SENT_AND_LISTED, BAIDU, self.profile))

    def settle(self, quota: int, since: int) -> int:
        """Read the fate of an unanswered call from the quota now. Return how many had arrived.

        A call made before `since`, when the quota was last renewed, stays unsure.
        """
        doubted = "engine = ? AND quota IS NOT NULL"
        with self.db.transaction():
            self.db.execute(
                f"DELETE FROM pushes WHERE {doubted} AND quota = ? AND pushed_at >= ?",
                BAIDU,
                quota,
                since,
            )
            arrived = self.db.execute(
                f"UPDATE pushes SET state = 'accepted' WHERE {doubted} AND pushed_at >= ?"
                f" AND quota = ? + (SELECT count(*) FROM pushes WHERE {doubted})",
                BAIDU,
                since,
                quota,
                BAIDU,
            )
            self.db.execute(f"UPDATE pushes SET quota = NULL WHERE {doubted}", BAIDU)
        return arrived

    def last_call_unanswered(self) -> bool:
        state = self.db.value(
            "SELECT state FROM pushes WHERE engine = ? ORDER BY pushed_at DESC, state DESC LIMIT 1",
            BAIDU,
        )
        return bool(state == PushState.UNSURE)


class IndexNowQueue(PushLog):
    """Each addition, change and removal, on every host."""

    def __init__(self, db: Database) -> None:
        super().__init__(db, INDEXNOW, "google")
        # No news of this run or an earlier one is waiting, so their pages need no look-up.
        self._done: int = (metadata.get(db, "indexnow_done") or {}).get(self.profile, 0)
        self._ended = db.value("SELECT coalesce(max(id), 0) FROM runs WHERE status <> 'open'")
        self._values = (self.profile, self._done, INDEXNOW)

    _CHANGED = (
        f"{_LISTED} AND l.changed_run > ? AND NOT EXISTS ({_SENT} AND s.run >= l.changed_run)"
    )
    _REMOVED = (
        f"removals p WHERE p.profile = ? AND p.run > ? AND p.reason IN ({_VISIBLE_REMOVALS})"
        f" AND NOT EXISTS ({_SENT} AND s.run >= p.run) AND NOT EXISTS (SELECT 1 FROM pages b"
        " CROSS JOIN listings l WHERE b.key = p.key AND l.profile = p.profile AND l.page_id = b.id)"
    )

    def waiting(self, limit: int, without_origins: Collection[str] = ()) -> list[QueuedUrl]:
        others = f" AND NOT {_UNDER}" * len(without_origins)
        values = (*self._values, *(value for o in without_origins for value in _prefix(o)))
        rows = self.db.rows(
            f"SELECT p.key, p.url, p.run FROM {self._REMOVED}{others} LIMIT ?", *values, limit
        )
        rows += self.db.rows(
            f"SELECT p.key, p.url, l.changed_run FROM {self._CHANGED}{others}"
            " ORDER BY l.page_id LIMIT ?",
            *values,
            limit - len(rows),
        )
        return [QueuedUrl(*row) for row in rows]

    def holds(self, key: int) -> bool:
        return any(
            self.db.row(f"SELECT 1 FROM {source}", *self._values, key)
            for source in (f"{self._CHANGED} AND {_ONE_PAGE}", f"{self._REMOVED} AND p.key = ?")
        )

    def backlog(self) -> int:
        changed = self.db.value(
            "SELECT count(*) FROM listings WHERE profile = ? AND changed_run > ?",
            self.profile,
            self._done,
        )
        sent = self.db.value(
            f"{_SENT_AND_LISTED} AND s.run > ? AND l.changed_run > ? AND s.run >= l.changed_run",
            INDEXNOW,
            self.profile,
            self._done,
            self._done,
        )
        removed = self.db.value(f"SELECT count(*) FROM {self._REMOVED}", *self._values)
        return int(changed - sent + removed)

    def note_empty(self) -> None:
        """Nothing waits. A run that was open when this queue was made may yet bring news."""
        if self._ended != self._done:
            metadata.put(self.db, "indexnow_done", {self.profile: self._ended})

    def release_unaccepted(self) -> None:
        with self.db.transaction():
            metadata.put(self.db, "indexnow_done", {})
            super().release_unaccepted()


def queue_of(db: Database, engine: str) -> BaiduQueue | IndexNowQueue:
    return BaiduQueue(db) if engine == BAIDU else IndexNowQueue(db)


def backlog(db: Database, engine: str) -> int:
    """How many URLs wait for `engine`, which is BAIDU or INDEXNOW."""
    return queue_of(db, engine).backlog()


def has_pushed(db: Database, engine: str) -> bool:
    return db.row("SELECT 1 FROM pushes WHERE engine = ? LIMIT 1", engine) is not None


def state_of(db: Database, url: str) -> list[PushRecord]:
    """Where `url` stands with Baidu, and with IndexNow if the site uses it."""
    key, records = url_key(url), []
    for engine in (BAIDU, INDEXNOW) if has_pushed(db, INDEXNOW) else (BAIDU,):
        row = db.row(
            "SELECT state, pushed_at FROM pushes WHERE engine = ? AND key = ?", engine, key
        )
        if queue_of(db, engine).holds(key):
            records.append(PushRecord(engine, PushState.WAITING, None))
        elif row:
            records.append(PushRecord(engine, PushState(row[0]), row[1]))
    return records


def _prefix(origin: str) -> tuple[int, str]:
    return len(origin) + 1, origin + "/"
