"""How far the run has come, over all of its workers."""

import time
from collections import deque
from collections.abc import Callable

from crawler.store import frontier, runs
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.summary import Progress

_EVERY = 0.5


class ProgressMeter:
    def __init__(self, db: Database, plan: Plan, report: Callable[[Progress], None] | None) -> None:
        self._db, self._plan, self._report = db, plan, report
        self._samples = deque([(time.monotonic(), 0)], maxlen=10)

    def update(self) -> None:
        now = time.monotonic()
        if self._report is None or now - self._samples[-1][0] < _EVERY:
            return
        tally = runs.tally(self._db, self._plan.run_id)
        then, done_then = self._samples[0]
        self._samples.append((now, tally.requests))
        rate = (tally.requests - done_then) / (now - then)
        queued = frontier.size(self._db, self._plan.quick)
        self._report(Progress(tally.requests, queued, rate, tally.failures))
