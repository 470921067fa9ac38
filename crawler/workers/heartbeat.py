"""A worker's regular check-in: it shows that it lives, and gets its share of the limits."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from crawler.errors import SitecombError
from crawler.store import runs, workers
from crawler.store.runs import Stop
from crawler.workers.context import WorkerContext

BEAT = 0.2
HEARTBEAT = "heartbeat"
"""The name of its task, which may be interrupted while it waits for the database."""


class Heartbeat:
    def __init__(self, job: WorkerContext, fetches: bool = True) -> None:
        """A process that fetches no pages takes no share of the limits."""
        self.job = job
        self.is_stopped = False
        self._fetches = fetches
        self._place = (0, 1) if job.session.worker == job.plan.coordinator else None
        self._backoffs_sent = 0
        self._backoffs_known: int | None = None

    @asynccontextmanager
    async def beating(
        self, on_beat: Callable[[], None], on_error: Callable[[BaseException], None]
    ) -> AsyncIterator[None]:
        async def keep_beating() -> None:
            # Quicker at first, when workers join and slots change hands.
            pause = BEAT / 10
            try:
                while True:
                    await asyncio.sleep(pause := min(1.2 * pause, BEAT))
                    self._check_in()
                    on_beat()
            except (Exception, KeyboardInterrupt) as error:
                on_error(error)

        self._check_in()
        self.job.db.set_crawling(True)
        heartbeat = asyncio.create_task(keep_beating(), name=HEARTBEAT)
        try:
            yield
        finally:
            heartbeat.cancel()
            with suppress(SitecombError):
                self.job.db.set_crawling(False)

    def start_fetching(self) -> None:
        if not self._fetches:
            self._fetches = True
            self._check_in()

    def _check_in(self) -> None:
        job, throttle = self.job, self.job.throttle
        if not self._fetches:
            self.is_stopped |= bool(
                job.session.commit(lambda: runs.stopped(job.db, job.plan.run_id))
            )
            return
        own_backoffs = throttle.backoffs - self._backoffs_sent
        share = job.session.commit(
            lambda: workers.check_in(
                job.db,
                job.plan.run_id,
                job.session.worker,
                limit=job.options.concurrency,
                in_flight=throttle.in_flight,
                paused_until=throttle.paused_until,
                backoffs=own_backoffs,
            )
        )
        if (
            self._backoffs_known is not None
            and share.backoffs > self._backoffs_known + own_backoffs
        ):
            throttle.back_off()
        self._backoffs_sent, self._backoffs_known = throttle.backoffs, share.backoffs
        throttle.paused_until = share.paused_until
        throttle.take_share(share.slots, share.position, share.workers)
        if throttle.interval and self._place != (share.position, share.workers):
            # The time slots change. Until all workers know, two could send at the same moment.
            settled = time.time() + BEAT + throttle.interval / share.workers
            throttle.paused_until = max(throttle.paused_until, settled)
        self._place = share.position, share.workers
        self.is_stopped |= share.stopped

    def stop(self, why: Stop) -> None:
        """Stop the run, for every worker."""
        self.job.session.commit(lambda: runs.stop(self.job.db, self.job.plan.run_id, why))
        self.is_stopped = True

    def should_stop(self) -> bool:
        return self.is_stopped
