"""The process that leads a run: it locks, plans, crawls, and alone guards and publishes."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from crawler.config.options import CrawlOptions
from crawler.config.rendering import check_rendering
from crawler.crawl import passes, quick
from crawler.crawl.crew import Crew, LocalCrew
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job, reading_of
from crawler.crawl.member import BEAT, Member
from crawler.crawl.opening import make_plan, queue_seeds, read_seeds
from crawler.crawl.processes import Standby
from crawler.crawl.progress import ProgressMeter
from crawler.crawl.role import Workplace
from crawler.crawl.start import Start, Starter
from crawler.crawl.vigil import Vigil
from crawler.errors import SitecombError
from crawler.fetch.network import check_network_options
from crawler.publish.conclude import Conclusion, NothingToListError
from crawler.publish.places import check_folders, check_options
from crawler.store import frontier, remarks, runs, workers
from crawler.store.database import Database
from crawler.store.location import locate
from crawler.store.runs import Stop
from crawler.store.workers import Seat
from crawler.summary import Progress, Summary
from crawler.urls.site import origin_of, parse_site


class Lead:
    def __init__(
        self,
        options: CrawlOptions,
        on_progress: Callable[[Progress], None] | None = None,
        extra_files: Mapping[str, bytes] | None = None,
        standby: Standby | None = None,
    ) -> None:
        """Refuses bad options before anything is asked for or written."""
        self.options, self._on_progress, self._extra_files = options, on_progress, extra_files
        self._standby = standby or Standby()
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
            run_id, is_quick, seat = db.attempt(lambda: self._open_run(db))
            try:
                return await self._run(spider, db, seat, run_id, is_quick)
            except Exception as error:
                with suppress(SitecombError):
                    seat.commit(partial(runs.fail, db, run_id, str(error)))
                raise
            finally:
                with suppress(SitecombError):
                    workers.leave(db, seat.worker)

    def _open_run(self, db: Database) -> tuple[int, bool, Seat]:
        for worker in workers.present(db):
            workers.leave(db, worker, died=True)
        remarks.clear(db)
        is_quick = self.options.quick and runs.has_published(db)
        return runs.begin(db, is_quick), is_quick, Seat(db, workers.join(db))

    async def _run(
        self, spider: Workplace, db: Database, seat: Seat, run_id: int, is_quick: bool
    ) -> Summary:
        options, site = self.options, self._site
        fetcher = Fetcher(spider.engine, spider.pacer)
        starter = Starter(fetcher, spider.pacer, db, options, reading_of(options, site.folder))
        start = await starter.reach(site)

        def set_out() -> tuple[Job, bool]:
            trusted = fetcher.is_trusted(start.url)
            plan = make_plan(db, options, site, start, run_id, seat.worker, is_quick, trusted)
            job = spider.job = Job(options, db, plan, seat, fetcher, spider.pacer)
            resumed = passes.queue(db, plan, job.reading)
            queue_seeds(db, plan, job.gate.rules, self._seeds)
            return job, resumed

        job, resumed = seat.commit(set_out)
        await self._crawl(spider, job, start)
        job.links.clear()  # Judging a large site has a use for that memory.

        plan = job.plan
        summary = Summary(plan.origin + plan.folder, quick=plan.quick, resumed=resumed)
        if origin_of(start.typed) != plan.origin:
            summary.adopted_from = start.typed
        self._conclude(job, summary)
        return summary

    def _conclude(self, job: Job, summary: Summary) -> None:
        db, plan = job.db, job.plan
        stop = runs.stopped(db, plan.run_id) or Stop.FINISHED
        conclusion = Conclusion(db, plan, self.options, job.gate, stop, summary)

        def judge() -> SitecombError | None:
            try:
                conclusion.judge()
            except NothingToListError as error:
                return error  # Its verdicts are to be committed all the same.
            return None

        def publish() -> None:
            conclusion.publish(self._output, self._location.folder, self._extra_files or {})
            passes.end(db, plan, stop)
            summary.seconds = round(time.monotonic() - self._started, 2)
            runs.end(db, plan.run_id, summary)

        if error := job.seat.commit(judge):
            raise error
        job.seat.commit(publish)

    async def _crawl(self, spider: Workplace, job: Job, start: Start) -> None:
        db, plan = job.db, job.plan
        crew = self._crew(job)
        member, vigil = Member(job, fetches=not crew.relieves_lead), Vigil(db)
        meter = ProgressMeter(db, plan, self._on_progress)
        feeder = Feeder(job, spider.engine, plan.lead)
        if start.reply:
            feeder.replies[start.url] = start.reply

        def on_beat() -> None:
            for name in vigil.bury():
                crew.drop(name)
            meter.update()
            if time.monotonic() - self._started >= (self.options.max_time or float("inf")):
                member.stop(Stop.MAX_TIME)
            if plan.origin in job.hosts.missing and not member.is_stopped:
                crew.keep_up()

        async def until_empty() -> None:
            while crew.relieves_lead:
                if member.is_stopped or frontier.is_empty(db, plan.quick):
                    return
                await asyncio.sleep(BEAT / 2)
            member.start_fetching()
            await feeder.run(member.should_stop, until_empty=True)

        try:
            async with member.attending(on_beat, spider.fail):
                await job.hosts.survey(plan.origin, start.robots_txt, start.reply)
                on_beat()
                await until_empty()
                if plan.quick and not member.is_stopped:
                    job.seat.commit(partial(quick.queue_slice, db, plan))
                    await until_empty()
                if member.is_stopped:
                    await _until_alone(db, plan.lead)
                member.stop(Stop.FINISHED)
        finally:
            crew.close()
            # From here on nobody else can commit.
            with suppress(SitecombError):
                job.seat.commit(partial(_dismiss_all_but, db, plan.lead))

    def _crew(self, job: Job) -> Crew:
        if not self.options.nodes:
            return LocalCrew(job, self._standby)
        from crawler.crawl.fleet import Fleet

        return Fleet(job, self._location)


async def _until_alone(db: Database, lead: int) -> None:
    """Let the other workers commit what they have."""
    while workers.present(db).keys() - {lead}:
        await asyncio.sleep(0.05)


def _dismiss_all_but(db: Database, lead: int) -> None:
    for worker in workers.present(db).keys() - {lead}:
        workers.leave(db, worker)
