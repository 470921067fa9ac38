"""The process that coordinates a run: it locks, plans, crawls, and alone guards and publishes."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from crawler.config.options import CrawlOptions
from crawler.config.rendering import check_rendering
from crawler.crawl import passes, quick
from crawler.crawl.conclude import Conclusion, NothingToListError
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job, options_hash_of
from crawler.crawl.old_addresses import check_old_addresses
from crawler.crawl.opening import make_plan, queue_reported, queue_seeds, read_seeds
from crawler.crawl.parameters import ParameterLearner
from crawler.crawl.progress import ProgressMeter
from crawler.crawl.recheck import Recheck, is_walled_off, recall_limit
from crawler.crawl.role import RoleHost
from crawler.crawl.start import Start, Starter
from crawler.errors import SitecombError
from crawler.exporters.places import check_options
from crawler.fetch.network import check_network_options
from crawler.publish.folder import check_folders
from crawler.store import frontier, runs, warnings, workers
from crawler.store.database import Database
from crawler.store.location import locate
from crawler.store.runs import Stop
from crawler.store.workers import WorkerSession
from crawler.summary import Progress, Summary
from crawler.urls.site import origin_of, parse_site, site_name
from crawler.workers.failure_detector import FailureDetector
from crawler.workers.heartbeat import BEAT, Heartbeat
from crawler.workers.pool import LocalPool, Pool
from crawler.workers.processes import Standby

_WALL_AFTER = 20
"""Seconds after which a site that gives only stand-ins is given up."""
_TIME_FOR_A_FIRST_PAGE = 10
"""Seconds past --max-time. Runs that spend it all on starting up would never get further."""


class Coordinator:
    def __init__(
        self,
        options: CrawlOptions,
        on_progress: Callable[[Progress], None] | None = None,
        extra_files: Mapping[str, bytes] | None = None,
        standby: Standby | None = None,
        only: Sequence[str] = (),
    ) -> None:
        """Refuses bad options before anything is requested or written.

        With `only`, a quick run reads those URLs in the place of the hubs and the slice.
        """
        self._only = only
        self.options, self._on_progress, self._extra_files = options, on_progress, extra_files
        self._standby = standby or Standby()
        self._site = parse_site(options.site)
        self._location = locate(options.state, self._site.key, site_name(options.site))
        self._output = options.output or Path("output", self._site.host)
        self._started = time.monotonic()
        check_options(options)
        check_network_options(options)
        check_rendering(options)
        check_folders(self._output, self._location.folder)
        self._seeds = read_seeds(options.seeds, self._site)

    async def play(self, spider: RoleHost) -> Summary:
        with self._location.lock(), closing(self._location.open()) as db:
            run_id, is_quick, session = db.attempt(lambda: self._open_run(db))
            try:
                return await self._run(spider, db, session, run_id, is_quick)
            except Exception as error:
                with suppress(SitecombError):
                    session.commit(partial(runs.fail, db, run_id, str(error)))
                raise
            finally:
                with suppress(SitecombError):
                    workers.leave(db, session.worker)

    def _open_run(self, db: Database) -> tuple[int, bool, WorkerSession]:
        for worker in workers.present(db):
            workers.leave(db, worker, died=True)
        warnings.clear(db)
        is_quick = self.options.quick and runs.has_published(db)
        return runs.begin(db, is_quick), is_quick, WorkerSession(db, workers.join(db))

    async def _run(
        self, spider: RoleHost, db: Database, session: WorkerSession, run_id: int, is_quick: bool
    ) -> Summary:
        options, site = self.options, self._site
        fetcher = Fetcher(spider.engine, spider.throttle)
        starter = Starter(
            fetcher, spider.throttle, db, options, options_hash_of(options, site.folder)
        )
        start = await starter.reach(site)

        def set_out() -> tuple[Job, bool]:
            trusted = fetcher.is_trusted(start.url)
            plan = make_plan(db, options, site, start, run_id, session.worker, is_quick, trusted)
            job = spider.job = Job(options, db, plan, session, fetcher, spider.throttle)
            only = self._only if plan.quick else ()
            resumed = not only and passes.queue(db, plan, job.options_hash)
            queue_seeds(db, plan, job.url_filter.rules, self._seeds, only)
            if not only:
                queue_reported(db, plan, job.url_filter)
            recall_limit(db, run_id, options.concurrency)
            return job, resumed

        job, resumed = session.commit(set_out)
        plan = job.plan
        summary = Summary(plan.origin + plan.folder, quick=plan.quick, resumed=resumed)
        await self._crawl(spider, job, start, summary)
        job.links.clear()  # Judging a large site has a use for that memory.
        await check_old_addresses(db, session, job.plan, options, fetcher, self._started)
        await spider.send_items(job)

        if origin_of(start.typed) != plan.origin:
            summary.adopted_from = start.typed
        self._conclude(job, summary)
        return summary

    def _conclude(self, job: Job, summary: Summary) -> None:
        db, plan = job.db, job.plan
        stop = runs.stopped(db, plan.run_id) or Stop.FINISHED
        conclusion = Conclusion(db, plan, self.options, job.url_filter, stop, summary, self._output)

        def judge() -> SitecombError | None:
            try:
                conclusion.judge()
            except NothingToListError as error:
                return error  # Its verdicts are to be committed all the same.
            return None

        def publish() -> None:
            conclusion.publish(self._location.folder, self._extra_files or {})
            passes.end(db, plan, stop)
            summary.seconds = round(time.monotonic() - self._started, 2)
            runs.end(db, plan.run_id, summary)

        if error := job.session.commit(judge):
            raise error
        job.session.commit(publish)

    async def _crawl(self, spider: RoleHost, job: Job, start: Start, summary: Summary) -> None:
        db, plan = job.db, job.plan
        pool = self._pool(job)
        heartbeat, detector = (
            Heartbeat(job, fetches=not pool.relieves_coordinator),
            FailureDetector(db),
        )
        meter = ProgressMeter(db, plan, self._on_progress)
        feeder = Feeder(job, spider.engine, plan.coordinator)
        if start.response:
            feeder.responses[start.url] = start.response

        look_for_wall_at = time.monotonic() + _WALL_AFTER

        def on_beat() -> None:
            nonlocal look_for_wall_at
            for name in detector.release_dead():
                pool.drop(name)
            meter.update()
            if self._is_out_of_time(job):
                heartbeat.stop(Stop.MAX_TIME)
            if time.monotonic() >= look_for_wall_at:
                look_for_wall_at = math.inf
                if not frontier.is_empty(db, plan.quick) and is_walled_off(job):
                    heartbeat.stop(Stop.GAVE_UP)
            if plan.origin in job.hosts.soft_404s and not heartbeat.is_stopped:
                pool.keep_up()

        async def until_empty() -> None:
            while pool.relieves_coordinator:
                if heartbeat.is_stopped or frontier.is_empty(db, plan.quick):
                    return
                await asyncio.sleep(BEAT / 2)
            heartbeat.start_fetching()
            await feeder.run(heartbeat.should_stop, until_empty=True)

        async def read_sources() -> None:
            rules, only = job.url_filter.rules, self._only if plan.quick else ()
            job.session.commit(partial(queue_seeds, db, plan, rules, self._seeds, only))
            await job.hosts.survey(plan.origin, start.robots_txt, start.response)

        learner = ParameterLearner(job, read_sources)
        try:
            async with heartbeat.beating(on_beat, spider.fail):
                await job.hosts.survey(plan.origin, start.robots_txt, start.response)
                on_beat()
                await learner.crawl(until_empty)
                if plan.quick and not (self._only or heartbeat.is_stopped):
                    job.session.commit(partial(quick.queue_slice, db, plan))
                    await learner.crawl(until_empty)
                if heartbeat.is_stopped:
                    await _until_alone(db, plan.coordinator)
                recheck = Recheck(job, partial(learner.crawl, until_empty))
                await recheck.run()
                summary.false_404s = recheck.false_404s
                if heartbeat.is_stopped:
                    await _until_alone(db, plan.coordinator)
                heartbeat.stop(Stop.FINISHED)
        finally:
            pool.close()
            # From here on nobody else can commit.
            with suppress(SitecombError):
                job.session.commit(partial(_dismiss_all_but, db, plan.coordinator))

    def _is_out_of_time(self, job: Job) -> bool:
        overdue = time.monotonic() - self._started - (self.options.max_time or math.inf)
        if overdue < 0:
            return False
        return overdue >= _TIME_FOR_A_FIRST_PAGE or runs.tally(job.db, job.plan.run_id).requests > 0

    def _pool(self, job: Job) -> Pool:
        if not self.options.nodes:
            return LocalPool(job, self._standby)
        from crawler.workers.scrapyd_pool import ScrapydPool

        return ScrapydPool(job, self._location)


async def _until_alone(db: Database, coordinator: int) -> None:
    """Let the other workers commit what they have."""
    while workers.present(db).keys() - {coordinator}:
        await asyncio.sleep(0.05)


def _dismiss_all_but(db: Database, coordinator: int) -> None:
    for worker in workers.present(db).keys() - {coordinator}:
        workers.leave(db, worker)
