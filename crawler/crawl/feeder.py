"""Leases rows from the frontier and gives them to Scrapy's engine as the throttle allows."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable

from scrapy.core.engine import ExecutionEngine

from crawler.crawl.job import Job
from crawler.crawl.outage import site_is_down
from crawler.engine.batches import BatchRequest
from crawler.fetch.messages import Request, Response
from crawler.i18n import _
from crawler.reasons import Verdict
from crawler.store import frontier, runs
from crawler.store.frontier import Lease
from crawler.store.runs import Stop
from crawler.urls.site import origin_of

logger = logging.getLogger(__name__)

_COMMIT_EVERY = 0.25
_LOOK_EVERY = 0.02
_LARGEST_LEASE = 400


class Feeder:
    def __init__(self, job: Job, engine: ExecutionEngine, worker: int) -> None:
        self._job, self._engine, self._worker = job, engine, worker
        self._leases: deque[Lease] = deque()
        self._committed_at = self._looked_at = 0.0
        self._lease_size = job.options.concurrency
        self._may_follow = lambda url: not job.url_filter.refusal(url)
        self.responses: dict[str, Response] = {}
        """Responses that are already at hand, by URL."""

    async def run(self, should_stop: Callable[[], bool], until_empty: bool) -> None:
        """Crawl until told to stop or, with `until_empty`, until no worker has a row left."""
        job = self._job
        while not should_stop():
            if job.throttle.failures_in_a_row and await site_is_down(job):
                await self._give_up(should_stop)
                break
            await job.second_looks.take()
            self._exchange()
            delay = await self._send()
            is_idle = not (self._leases or job.underway or len(job.recorder))
            if is_idle and until_empty and frontier.is_empty(job.db, job.plan.quick):
                return
            if self._leases or job.underway or is_idle:
                await job.throttle.wait(min(delay, _COMMIT_EVERY if self._leases else _LOOK_EVERY))
        await self._wind_down()

    async def _give_up(self, should_stop: Callable[[], bool]) -> None:
        """Stop the run for every worker. This one too hears of it by its heartbeat."""
        job = self._job
        logger.debug("Giving up after %d failures in a row", job.throttle.failures_in_a_row)
        job.session.commit(lambda: runs.stop(job.db, job.plan.run_id, Stop.GAVE_UP))
        while not should_stop():
            await job.throttle.wait(_LOOK_EVERY)

    async def _wind_down(self) -> None:
        job, deadline = self._job, time.monotonic() + 5
        while job.underway and time.monotonic() < deadline:
            await job.throttle.wait(_COMMIT_EVERY)
        job.recorder.commit()

    def _exchange(self) -> None:
        """Commit what is done, and lease more. Both wait while there is enough to get on with."""
        job, now = self._job, time.monotonic()
        is_short = not self._leases and job.throttle.in_flight < job.throttle.width
        is_starved = is_short and (not job.underway or now - self._looked_at >= _LOOK_EVERY)
        if (done := len(job.recorder)) and (
            is_starved or now - self._committed_at >= _COMMIT_EVERY
        ):
            # A lease should last until the next commit, and leave the rest to other workers.
            pace = done / max(now - self._committed_at, _LOOK_EVERY)
            self._lease_size = min(math.ceil(pace * _COMMIT_EVERY), _LARGEST_LEASE)
            job.recorder.commit()
            self._committed_at = now
        elif not is_starved:
            return
        self._looked_at = now
        width = job.throttle.width
        wanted = max(self._lease_size, 1 if job.throttle.interval else width) - len(self._leases)
        has_suspect = any(row.deaths >= frontier.SUSPECT_AFTER for row in job.underway.values())
        if width and wanted > 0 and not has_suspect:
            is_shared = not job.options.max_pages
            self._leases.extend(job.session.commit(lambda: self._lease(wanted), is_shared))
            job.url_filter.spelling.sync(job.session)

    def _lease(self, count: int) -> list[Lease]:
        job = self._job
        if limit := job.options.max_pages:
            left = limit - runs.tally(job.db, job.plan.run_id).requests
            if left <= 0 and not frontier.is_empty(job.db, job.plan.quick):
                runs.stop(job.db, job.plan.run_id, Stop.MAX_PAGES)
            count = max(0, min(count, left - frontier.leased(job.db)))
        leases = frontier.lease(job.db, self._worker, count, job.plan.quick, job.session.is_spared)
        # Only the row that is being fetched should be blamed if this worker dies too.
        if suspects := [lease for lease in leases if lease.deaths >= frontier.SUSPECT_AFTER]:
            is_busy = bool(self._leases or job.underway)
            kept = [] if is_busy else suspects[:1]
            frontier.hand_back(job.db, [row.page_id for row in leases if row not in kept])
            leases = kept
        return leases

    async def _send(self) -> float:
        """Send what may go now, and return how long the rest has to wait."""
        job, delay = self._job, 0.0
        requests: list[Request] = []
        # The bound on unsaved responses keeps memory flat behind a slow pipeline.
        while self._leases and len(job.underway) < 2 * job.options.concurrency:
            if delay := job.throttle.delay():
                break
            lease = self._leases.popleft()
            url, origin = lease.url, origin_of(lease.url)
            if refusal := job.url_filter.refusal_by_rules(url):
                self._refuse(lease, refusal)
            elif origin not in job.hosts.soft_404s:
                self._leases.appendleft(lease)
                if requests:  # They hold slots that meeting the host may need.
                    self._engine.crawl(BatchRequest(requests))
                    requests = []
                await job.hosts.meet(origin)
            elif job.url_filter.robots(origin) is None:
                job.recorder.fail(lease, "robots.txt")
            elif refusal := job.url_filter.refusal_by_robots(url, job.url_filter.robot):
                self._refuse(lease, refusal)
            elif lease.deaths >= frontier.SET_ASIDE_AFTER:
                job.recorder.fail(lease, _("set aside: it kills the process that reads it"))
            elif url not in job.underway and not job.recorder.skips(lease):
                job.underway[url] = lease
                if url in self.responses:
                    self._hand_in(url)
                else:
                    job.throttle.start()
                    requests.append(self._request(lease, origin))
        if requests:
            self._engine.crawl(BatchRequest(requests))
        return delay or math.inf

    def _refuse(self, lease: Lease, refusal: Verdict) -> None:
        logger.debug("Not requesting %s: %s %s", lease.url, refusal.reason, refusal.detail)
        self._job.recorder.refuse(lease)

    def _request(self, lease: Lease, origin: str) -> Request:
        job = self._job
        request = Request(lease.url, trusted=origin in job.fetcher.trusted_origins)
        request.may_follow = self._may_follow
        request.render = job.url_filter.rules.renders(lease.url)
        if lease.options_hash == job.options_hash and not request.render:
            request.etag, request.last_modified = lease.etag, lease.last_modified
        return request

    def _hand_in(self, url: str) -> None:
        transfer = asyncio.get_running_loop().create_future()
        transfer.set_result(self.responses.pop(url))
        self._engine.crawl(BatchRequest((), {transfer: url}))
