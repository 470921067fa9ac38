"""A worker that joins a run which another process coordinates."""

from collections.abc import Callable
from contextlib import suppress

from crawler.config.options import CrawlOptions
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job
from crawler.crawl.role import RoleHost
from crawler.errors import SitecombError
from crawler.fetch.messages import Request
from crawler.store import plan as plans
from crawler.store import runs, workers
from crawler.store.database import Database
from crawler.store.location import locate
from crawler.store.plan import Plan
from crawler.store.workers import DismissedError, WorkerSession
from crawler.urls.site import parse_site
from crawler.workers.failure_detector import PRESUMED_DEAD_AFTER, FailureDetector
from crawler.workers.heartbeat import Heartbeat

_COORDINATOR_GONE_AFTER = 4 * PRESUMED_DEAD_AFTER


class Worker:
    def __init__(
        self,
        options: CrawlOptions,
        coordinator: int,
        name: str,
        is_orphan: Callable[[], bool] = lambda: False,
    ):
        """It serves the worker `coordinator` alone, since another may have other options.

        `is_orphan` tells at once that the coordinator which started this process has died.
        """
        self.options, self._coordinator = options, coordinator
        self._name, self._is_orphan = name, is_orphan

    async def play(self, spider: RoleHost) -> None:
        location = locate(self.options.state, parse_site(self.options.site).key)
        with location.open_existing() as db, suppress(DismissedError):
            plan = plans.load(db)
            if plan and (session := db.attempt(lambda: self._join(db, plan))):
                try:
                    await self._work(spider, db, plan, session)
                finally:
                    # If the store is what failed, the coordinator notices the silence instead.
                    with suppress(SitecombError):
                        workers.leave(db, session.worker)

    def _join(self, db: Database, plan: Plan) -> WorkerSession | None:
        is_ours = plan.coordinator == self._coordinator and plan.coordinator in workers.present(db)
        if not is_ours or runs.stopped(db, plan.run_id):
            return None
        return WorkerSession(db, workers.join(db, self._name))

    async def _work(
        self, spider: RoleHost, db: Database, plan: Plan, session: WorkerSession
    ) -> None:
        fetcher = Fetcher(spider.engine, spider.throttle)
        if plan.trusted:
            fetcher.trusted_origins.add(plan.origin)
        job = spider.job = Job(self.options, db, plan, session, fetcher, spider.throttle)
        await job.hosts.meet(plan.origin)
        heartbeat = Heartbeat(job)
        async with heartbeat.beating(self._coordinator_watch(heartbeat), spider.fail):
            if plan.needs_cookies:  # Some cookie gates give their cookie on the start page alone.
                start = Request(plan.start, may_follow=lambda url: not job.url_filter.refusal(url))
                await fetcher.fetch(start)
            await Feeder(job, spider.engine, session.worker).run(
                heartbeat.should_stop, until_empty=False
            )

    def _coordinator_watch(self, heartbeat: Heartbeat) -> Callable[[], None]:
        detector = FailureDetector(heartbeat.job.db)

        def leave_if_orphaned() -> None:
            is_silent = (
                detector.look().get(self._coordinator, _COORDINATOR_GONE_AFTER)
                >= _COORDINATOR_GONE_AFTER
            )
            heartbeat.is_stopped |= is_silent or self._is_orphan()

        return leave_if_orphaned
