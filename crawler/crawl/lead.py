"""The process that leads a run: it locks, plans, crawls, and alone guards and publishes."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from crawler.config.options import CrawlOptions
from crawler.crawl import passes, quick
from crawler.crawl.crew import Crew
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job, reading_of
from crawler.crawl.member import Member
from crawler.crawl.opening import make_plan, queue_seeds, read_seeds
from crawler.crawl.progress import ProgressMeter
from crawler.crawl.role import Workplace
from crawler.crawl.start import Start, Starter
from crawler.errors import SitecombError
from crawler.fetch.network import check_network_options
from crawler.publish.conclude import Conclusion
from crawler.publish.places import check_folders, check_options
from crawler.render.needs import check_rendering
from crawler.store import remarks, runs, workers
from crawler.store.database import Database
from crawler.store.location import locate
from crawler.store.runs import Stop
from crawler.summary import Progress, Summary
from crawler.urls.site import origin_of, parse_site


class Lead:
    def __init__(
        self,
        options: CrawlOptions,
        on_progress: Callable[[Progress], None] | None = None,
        extra_files: Mapping[str, bytes] | None = None,
    ) -> None:
        """Refuses bad options before anything is asked for or written."""
        self.options, self._on_progress, self._extra_files = options, on_progress, extra_files
        self._site = parse_site(options.site)
        self._location = locate(options.state, self._site.key)
        self._output = options.output or Path("output", self._site.host)
        self._started = time.monotonic()
        check_options(options)
        check_network_options(options)
        check_rendering(options)
        check_folders(self._output, self._location.folder)
        self._seeds = read_seeds(options.seeds, self._site)

    async def play(self, spider: Workplace) -> Summary:
        with self._location.lock(), closing(self._location.open()) as db:
            with db.transaction():
                workers.bury(db, silent_for=float("-inf"))
                remarks.clear(db)
                is_quick = self.options.quick and runs.has_published(db)
                run_id = runs.begin(db, is_quick)
            try:
                return await self._run(spider, db, run_id, is_quick)
            except Exception as error:
                with suppress(SitecombError):
                    runs.fail(db, run_id, str(error))
                raise

    async def _run(self, spider: Workplace, db: Database, run_id: int, is_quick: bool) -> Summary:
        options, site = self.options, self._site
        fetcher = Fetcher(spider.engine, spider.pacer)
        starter = Starter(fetcher, spider.pacer, db, options, reading_of(options, site.folder))
        start = await starter.reach(site)
        with db.transaction():
            plan = make_plan(
                db, options, site, start, run_id, is_quick, fetcher.is_trusted(start.url)
            )
            job = spider.job = Job(options, db, plan, fetcher, spider.pacer)
            resumed = passes.queue(db, plan, job.reading)
            queue_seeds(db, plan, job.gate.rules, self._seeds)
        await self._crawl(spider, job, start)

        summary = Summary(plan.origin + plan.folder, quick=plan.quick, resumed=resumed)
        if origin_of(start.typed) != plan.origin:
            summary.adopted_from = start.typed
        stop = runs.stopped(db, run_id) or Stop.FINISHED
        conclusion = Conclusion(db, plan, options, job.gate, stop, summary)
        conclusion.judge()
        with db.transaction():
            conclusion.publish(self._output, self._location.folder, self._extra_files or {})
            passes.end(db, plan, stop)
            summary.seconds = round(time.monotonic() - self._started, 2)
            runs.end(db, run_id, summary)
        return summary

    async def _crawl(self, spider: Workplace, job: Job, start: Start) -> None:
        db, plan = job.db, job.plan
        member = Member(job, plan.lead)
        meter = ProgressMeter(db, plan, self._on_progress)
        feeder = Feeder(job, spider.engine, plan.lead)
        if start.reply:
            feeder.replies[start.url] = start.reply

        def on_beat() -> None:
            workers.bury(db)
            meter.update()
            if time.monotonic() - self._started >= (self.options.max_time or float("inf")):
                member.stop(Stop.MAX_TIME)
            if plan.origin in job.hosts.missing and not member.is_stopped:
                crew.keep_up()

        with Crew.of(job) as crew:
            async with member.attending(on_beat, spider.fail):
                await job.hosts.survey(plan.origin, start.robots_txt, start.reply)
                on_beat()
                await feeder.run(member.should_stop, until_empty=True)
                if plan.quick and not member.is_stopped:
                    quick.queue_slice(db, plan)
                    await feeder.run(member.should_stop, until_empty=True)
                if member.is_stopped:
                    await _until_alone(db, plan.lead)
                member.stop(Stop.FINISHED)
        # Whoever is still here has nothing left to commit.
        for worker in workers.present(db):
            workers.leave(db, worker)


async def _until_alone(db: Database, lead: int) -> None:
    """Let the other workers commit what they have."""
    while set(workers.present(db)) - {lead}:
        await asyncio.sleep(0.05)
