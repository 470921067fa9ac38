"""A process's place among a run's workers: its heartbeat, and its share of the limits."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from crawler.crawl.job import Job
from crawler.errors import SitecombError
from crawler.fetch.messages import Request
from crawler.fetch.retries import is_failure
from crawler.store import pages, runs, workers
from crawler.store.runs import Stop

BEAT = 0.2
HEARTBEAT = "heartbeat"
"""The name of its task, which may be interrupted while it waits for the database."""
_CANARY_TIMEOUT = 15


class Heartbeat:
    def __init__(self, job: Job, fetches: bool = True) -> None:
        """One that fetches no pages takes no share of the limits."""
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
            # Turns are dealt anew. Until all have heard, a request could follow another's at once.
            settled = time.time() + BEAT + throttle.interval / share.workers
            throttle.paused_until = max(throttle.paused_until, settled)
        self._place = share.position, share.workers
        self.is_stopped |= share.stopped

    def stop(self, why: Stop) -> None:
        """Stop the run, for every worker."""
        self.job.session.commit(lambda: runs.stop(self.job.db, self.job.plan.run_id, why))
        self.is_stopped = True

    async def should_stop(self) -> bool:
        if (
            self.job.throttle.failures_in_a_row
            and not self.is_stopped
            and await self._site_is_down()
        ):
            self.stop(Stop.GAVE_UP)
        return self.is_stopped

    async def _site_is_down(self) -> bool:
        """After a row of failures, a page that worked tells an outage from some broken pages."""
        job, throttle, now = self.job, self.job.throttle, time.time()
        if throttle.paused_until > now:
            return throttle.is_sent_away
        failures, seconds = throttle.failures_in_a_row, now - throttle.failing_since
        if not throttle.is_out_of_patience and not (failures >= 20 and seconds >= 8):
            return False
        job.recorder.commit()
        if (canary := pages.healthy_example(job.db)) is None or job.url_filter.refusal(canary):
            return failures >= 3 and seconds >= 40
        try:
            async with asyncio.timeout(_CANARY_TIMEOUT + 2 * throttle.interval):
                response = await job.fetcher.once(Request(canary))
        except TimeoutError:
            return True
        if not is_failure(response):
            throttle.reset()
        return is_failure(response)
