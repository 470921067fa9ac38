"""The queue of an engine with no quota: each addition, change and removal, on every host."""

import time
from collections.abc import Collection
from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store import metadata, runs
from crawler.store.database import Database
from crawler.store.push_log import QueuedUrl
from crawler.store.push_queue import (
    BARRED,
    LISTED,
    LISTED_BY_PAGE,
    SENT,
    UNDER,
    PushQueue,
    Selection,
    exploring_runs,
    prefix,
)

_VISIBLE_REMOVALS = ", ".join(f"'{reason}'" for reason in Reason if reason.is_seen_by_engines)
_UNSENT = f"NOT {BARRED} AND NOT EXISTS ({SENT} AND s.run >= l.changed_run)"
_REMOVED = (
    f"removals r WHERE r.profile = ? AND r.run > ? AND r.reason IN ({_VISIBLE_REMOVALS}) AND NOT"
    " EXISTS (SELECT 1 FROM pushes s WHERE s.engine = ? AND s.key = r.key AND s.run >= r.run)"
    f" AND NOT EXISTS (SELECT 1 FROM pages p WHERE p.key = r.key AND ({BARRED} OR EXISTS"
    " (SELECT 1 FROM listings l WHERE l.profile = r.profile AND l.page_id = p.id)))"
)


class _Baseline(NamedTuple):
    """From when the engine is told of changes."""

    after_run: int
    at: int


class ChangeQueue(PushQueue):
    def __init__(self, db: Database, engine: str, selection: Selection | None = None) -> None:
        super().__init__(db, engine, "google", selection)
        self._ended: int = db.value("SELECT coalesce(max(id), 0) FROM runs WHERE status <> 'open'")
        self._start = _Baseline(0, 0) if self.selection.everything else self._find_start()
        self._done: int = self._start.after_run
        """Nothing from this run or an earlier one is waiting, so their pages need no look-up."""
        if not self.selection.everything:
            done = (metadata.get(db, f"{engine}_done") or {}).get(self.profile, 0)
            self._done = max(self._done, done)
        # A page that exploring turned up is no change, unless its date says so.
        self._changed = (
            f"l.changed_run > ? AND NOT (l.run = l.changed_run AND l.run {db.among}"
            f" AND coalesce(l.lastmod, 0) < ?) AND {_UNSENT}"
        )
        self._exploring = db.numbers(exploring_runs(db))

    def _find_start(self) -> _Baseline:
        """The site took the engine up when it first published a key, or else does so now."""
        if stored := metadata.get(self.db, f"{self.engine}_start"):
            return _Baseline(*stored)
        if self.has_pushed():
            return _Baseline(0, 0)  # Format 1 sent every page.
        published = [
            (run, any(file.kind == "key" for file in run.summary.files))
            for run in reversed(runs.history(self.db))
            if run.summary and run.summary.files
        ]
        for number, (run, has_key) in enumerate(published):
            if has_key:
                # The first run of all finds what was there before.
                return _Baseline(run.id - 1 if number else run.id, run.started_at)
        return _Baseline(self._ended, int(time.time()))

    def begin(self) -> None:
        """Call it before the first call of a push, to fix which changes count."""
        with self.db.transaction():
            metadata.put(self.db, f"{self.engine}_start", self._start)
            if self.selection.everything:
                metadata.put(self.db, f"{self.engine}_done", {})

    @property
    def _for_changed(self) -> tuple[object, ...]:
        return self.profile, self._done, self._exploring, self._start.at, self.engine

    @property
    def _for_removed(self) -> tuple[object, ...]:
        return self.profile, self._done, self.engine

    def waiting(self, limit: int, without_origins: Collection[str] = ()) -> list[QueuedUrl]:
        db, columns = self.db, "SELECT p.key, p.url, l.changed_run"
        others = f" AND NOT {UNDER}" * len(without_origins)
        prefixes = [value for origin in without_origins for value in prefix(origin)]
        if keys := self.selection.keys:
            rows = db.rows(
                f"{columns} FROM {LISTED_BY_PAGE} AND {_UNSENT} AND p.key {db.among}{others}"
                " ORDER BY l.page_id LIMIT ?",
                *(self.profile, self.engine, db.numbers(keys), *prefixes, limit),
            )
        else:
            rows = db.rows(
                f"SELECT * FROM (SELECT r.key, r.url, r.run FROM {_REMOVED}) p"
                f" WHERE 1 = 1{others} LIMIT ?",
                *(*self._for_removed, *prefixes, limit),
            )
            rows += db.rows(
                f"{columns} FROM {LISTED} AND {self._changed}{others} ORDER BY l.page_id LIMIT ?",
                *(*self._for_changed, *prefixes, limit - len(rows)),
            )
        return list(map(QueuedUrl._make, rows))

    def holds(self, key: int) -> bool:
        changed = f"SELECT 1 FROM {LISTED_BY_PAGE} AND {self._changed} AND p.key = ?"
        return bool(
            self.db.row(changed, *self._for_changed, key)
            or self.db.row(f"SELECT 1 FROM {_REMOVED} AND r.key = ?", *self._for_removed, key)
        )

    def backlog(self) -> int:
        return int(
            self.db.value(f"SELECT count(*) FROM {LISTED} AND {self._changed}", *self._for_changed)
            + self.db.value(f"SELECT count(*) FROM {_REMOVED}", *self._for_removed)
        )

    def note_empty(self) -> None:
        """Nothing waits. A run that was open when this queue was made may yet bring changes."""
        if not self.selection.keys and self._ended > self._done:
            metadata.put(self.db, f"{self.engine}_done", {self.profile: self._ended})

    def put_back(self) -> None:
        with self.db.transaction():
            self.begin()
            metadata.put(self.db, f"{self.engine}_done", {})
            super().put_back()
        self._done = self._start.after_run
