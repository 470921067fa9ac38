"""Baidu's queue: each listed URL of the main origin, once in its life, the best first."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from crawler.clock import DAY
from crawler.store.database import Database
from crawler.store.push_log import PushState, QueuedUrl
from crawler.store.push_marks import PushMark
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
from crawler.store.visits import FETCHED_BY_BAIDU

BAIDU = "baidu"

_NEW_FOR = 7 * DAY
_URGENT_FOR = DAY
"""What has not fitted by then waits for the day's end, so that it cannot crowd out fresher news."""

_WAITS = f"{UNDER} AND NOT {BARRED} AND NOT EXISTS ({SENT})"
_AILING = (
    "(p.failure IS NOT NULL OR p.quarantined <> 0 AND EXISTS"
    " (SELECT 1 FROM verdicts v WHERE v.profile = l.profile AND v.page_id = p.id))"
)
"""Still listed, although its last request failed or its removal is held."""
_NEWEST = "coalesce(l.lastmod, 0) DESC, l.run DESC, l.first_depth, l.page_id"


class _Tier(NamedTuple):
    source: str
    condition: str
    order: str
    values: tuple[object, ...] = ()


class BaiduQueue(PushQueue):
    def __init__(self, db: Database, selection: Selection | None = None) -> None:
        super().__init__(db, BAIDU, "baidu", selection)
        self._values = (self.profile, *prefix(self.origin), BAIDU)

    def waiting(self, limit: int) -> list[QueuedUrl]:
        found: list[QueuedUrl] = []
        for source, condition, order, values in self._tiers():
            if len(found) >= limit:
                break
            rows = self.db.rows(
                f"SELECT p.key, p.url, l.run FROM {source} AND {_WAITS} AND {condition}"
                f" ORDER BY {order} LIMIT ?",
                *self._values,
                *values,
                limit - len(found),
            )
            found += map(QueuedUrl._make, rows)
        return found

    def _tiers(self) -> Iterator[_Tier]:
        """A query each, so that an index finds the head of a large queue without sorting it."""
        among, numbers, selection = self.db.among, self.db.numbers, self.selection
        if selection.keys:
            yield _Tier(LISTED_BY_PAGE, f"p.key {among}", _NEWEST, (numbers(selection.keys),))
            return
        sound = f"NOT {_AILING}"
        yield _Tier(LISTED_BY_PAGE, f"p.push_mark = {PushMark.NAMED} AND {sound}", _NEWEST)
        new_runs = self._runs_within(_URGENT_FOR if selection.holds_backlog else _NEW_FOR)
        is_new, new = f"l.run {among}", (numbers(new_runs),)
        for fetched in (f"NOT {FETCHED_BY_BAIDU}", FETCHED_BY_BAIDU):
            first = f"p.push_mark = {PushMark.FIRST} AND {sound} AND {fetched}"
            yield _Tier(LISTED_BY_PAGE, first, f"({is_new}) DESC, l.article DESC, {_NEWEST}", new)
            rest = f"p.push_mark IS NULL AND {sound} AND {fetched}"
            article = f"l.article = 1 AND {rest}"
            if new_runs:
                yield _Tier(LISTED, f"{is_new} AND {article}", f"l.run DESC, {_NEWEST}", new)
            if selection.holds_backlog:
                return
            yield _Tier(LISTED, f"NOT ({is_new}) AND {article}", _NEWEST, new)
            home_first = f"(l.first_depth = 0) DESC, ({is_new}) DESC, l.first_depth, {_NEWEST}"
            yield _Tier(LISTED, f"l.article = 0 AND {rest}", home_first, new)
        if not selection.only_sound:
            yield _Tier(LISTED_BY_PAGE, _AILING, _NEWEST)

    def _runs_within(self, seconds: int) -> list[int]:
        """Those whose finds count as new."""
        recent = self.db.column(
            "SELECT id FROM runs WHERE coalesce(ended_at, started_at) > ?",
            int(time.time()) - seconds,
        )
        return sorted(set(recent) - set(exploring_runs(self.db)))

    def holds(self, key: int) -> bool:
        query = f"SELECT 1 FROM {LISTED_BY_PAGE} AND {_WAITS} AND p.key = ?"
        return self.db.row(query, *self._values, key) is not None

    def backlog(self) -> int:
        """All that is listed, less the few that were sent or never will be."""
        db, profile = self.db, self.profile
        listed = db.value("SELECT count(*) FROM listings WHERE profile = ?", profile)
        sent = db.value(
            f"SELECT count(*) FROM pushes s CROSS JOIN {LISTED_BY_PAGE}"
            " AND s.engine = ? AND p.key = s.key",
            *(profile, BAIDU),
        )
        unsent = f"SELECT count(*) FROM {LISTED_BY_PAGE} AND NOT EXISTS ({SENT})"
        left_out = db.value(f"{unsent} AND p.push_mark = {PushMark.NEVER}", profile, BAIDU)
        if db.row("SELECT 1 FROM hosts WHERE origin <> ? LIMIT 1", self.origin):
            left_out += db.value(
                f"{unsent} AND NOT {UNDER} AND NOT {BARRED}", profile, BAIDU, *prefix(self.origin)
            )
        return int(listed - sent - left_out)

    def settle(self, quota: int, since: int) -> int:
        """Read the fate of an unanswered call from the quota now. Return how many had arrived.

        A call made before `since`, when the quota was last renewed, stays unsure.
        """
        unanswered = "engine = ? AND quota IS NOT NULL"
        with self.db.transaction():
            self.db.execute(
                f"DELETE FROM pushes WHERE {unanswered} AND quota = ? AND pushed_at >= ?",
                BAIDU,
                quota,
                since,
            )
            arrived = self.db.execute(
                f"UPDATE pushes SET state = 'accepted' WHERE {unanswered} AND pushed_at >= ?"
                f" AND quota = ? + (SELECT count(*) FROM pushes WHERE {unanswered})",
                BAIDU,
                since,
                quota,
                BAIDU,
            )
            self.db.execute(f"UPDATE pushes SET quota = NULL WHERE {unanswered}", BAIDU)
        return arrived

    def last_call_unanswered(self) -> bool:
        state = self.db.value(
            "SELECT state FROM pushes WHERE engine = ? ORDER BY pushed_at DESC, state DESC LIMIT 1",
            BAIDU,
        )
        return bool(state == PushState.UNSURE)
