"""After the crawl: request again what may have been answered wrongly, and more slowly if it was."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from functools import partial

from crawler.clock import DAY
from crawler.crawl.job import Job
from crawler.crawl.not_found import NotFoundCheck, pause_for
from crawler.errors import SitecombError
from crawler.judge.replacement import Replacement, is_notice
from crawler.judge.stand_ins import StandIns
from crawler.store import frontier, metadata, runs, stand_ins
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.runs import Stop
from crawler.workers.heartbeat import BEAT

logger = logging.getLogger(__name__)

_NEARLY_ALL = 0.9
_MOST_ROUNDS = 40
_STAND_INS_RETRIED = 10
_SECONDS_AFTER_A_STOP = 15
_LIMIT_DOUBLES_AFTER = 7 * DAY


def recall_limit(db: Database, run_id: int, concurrency: int) -> None:
    """Begin at the limit that earlier runs found. It doubles after each week without trouble."""
    limit, since = metadata.get(db, "concurrency_limit") or (None, 0)
    if limit and abs(time.time() - since) > _LIMIT_DOUBLES_AFTER:
        limit = 2 * limit if 2 * limit < concurrency else None
        metadata.put(db, "concurrency_limit", limit and (limit, int(time.time())))
    runs.limit_concurrency(db, run_id, limit)


def is_walled_off(job: Job) -> bool:
    """Whether the start page and nearly all that followed were stand-ins, so that it is no use."""
    db, plan = job.db, job.plan
    start = stand_ins.at(db, plan.start)
    if not (start and start.now):
        return False
    if not (
        is_notice(start.now)
        or (start.before and Replacement(start.now, start.before).is_stand_in())
    ):
        return False
    found = StandIns(db, plan, job.url_filter.rules)
    return len(found.ids) >= _NEARLY_ALL * runs.tally(db, plan.run_id).requests


class Recheck:
    def __init__(self, job: Job, crawl: Callable[[], Awaitable[None]]) -> None:
        """`crawl` returns once the frontier is empty or the run is stopped."""
        self._job, self._crawl = job, crawl
        self._stopped_at: float | None = None
        self._not_found = NotFoundCheck(job, self._is_late)

    @property
    def false_404s(self) -> int:
        return len(self._not_found.false)

    async def run(self) -> None:
        """What is still in doubt afterwards counts as a failure."""
        try:
            await self._run_rounds()
        except SitecombError:
            if not self._job.throttle.is_sent_away:
                raise

    async def _run_rounds(self) -> None:
        for _round in range(_MOST_ROUNDS):
            if self._stop() is Stop.GAVE_UP or self._job.throttle.is_sent_away:
                return
            if await self._not_found.finds_false():
                await self._slow_down(remember=True)
                await self._request_again(self._job.session.commit(self._not_found.doubtful))
            elif self._stop() or not await self._stand_ins_recover():
                return
            if self._stop():
                return

    async def _stand_ins_recover(self) -> bool:
        """Try a few again, and all the others if one of those has become a real page."""
        if not (found := self._stand_ins()):
            return False
        sample = found[:: -(-len(found) // _STAND_INS_RETRIED)]
        await asyncio.sleep(pause_for(len(found)))
        await self._retry(sample)
        left = self._stand_ins()
        if set(sample) <= set(left) or self._stop():
            return False
        if left:
            await self._slow_down(remember=False)
            await self._retry(left)
        return True

    def _stand_ins(self) -> list[int]:
        job = self._job
        found = StandIns(job.db, job.plan, job.url_filter.rules)
        if found.ids:
            job.session.commit(found.remember)
        return sorted(found.ids - found.targets)

    async def _retry(self, ids: list[int]) -> None:
        self._job.session.commit(partial(stand_ins.forget_first_answers, self._job.db, ids))
        await self._request_again(ids)

    async def _request_again(self, ids: Collection[int]) -> None:
        job = self._job
        job.session.commit(lambda: frontier.add(job.db, ids, Rank.QUICK))
        if not self._stop():
            await self._crawl()

    async def _slow_down(self, remember: bool) -> None:
        job, db = self._job, self._job.db
        now = runs.concurrency_limit(db, job.plan.run_id) or job.options.concurrency
        limit = max(1, min(now, job.options.concurrency) // 2)
        logger.debug("Slowing down to %d in flight, after answers that proved false", limit)

        def save() -> None:
            runs.limit_concurrency(db, job.plan.run_id, limit)
            if remember:
                metadata.put(db, "concurrency_limit", (limit, int(time.time())))

        job.session.commit(save)
        await asyncio.sleep(2 * BEAT)  # Until every worker has checked in.

    def _stop(self) -> Stop | None:
        return runs.stopped(self._job.db, self._job.plan.run_id)

    def _is_late(self) -> bool:
        """A site whose every run ends at --max-time must still get its dead links."""
        if self._stop() is not Stop.MAX_TIME:
            return self._job.throttle.is_sent_away
        self._stopped_at = self._stopped_at or time.monotonic()
        return time.monotonic() - self._stopped_at > _SECONDS_AFTER_A_STOP
