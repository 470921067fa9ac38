"""A worker that joins a run which another process leads."""

import os
from collections.abc import Callable
from contextlib import suppress

from crawler.config.options import CrawlOptions
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job
from crawler.crawl.member import Member
from crawler.crawl.role import Workplace
from crawler.crawl.vigil import PRESUMED_DEAD_AFTER, Vigil
from crawler.errors import SitecombError
from crawler.fetch.messages import Ask
from crawler.store import plan as plans
from crawler.store import runs, workers
from crawler.store.database import Database
from crawler.store.location import locate
from crawler.store.plan import Plan
from crawler.store.workers import DismissedError, Seat
from crawler.urls.site import origin_of, parse_site

_LEAD_GONE_AFTER = 4 * PRESUMED_DEAD_AFTER


class Follower:
    def __init__(self, options: CrawlOptions, lead: int, name: str, parent: int | None = None):
        """It serves the worker `lead` alone, since another may have other options.

        `parent` is the lead's process id, where the lead started this process.
        """
        self.options, self._lead, self._name, self._parent = options, lead, name, parent

    async def play(self, spider: Workplace) -> None:
        location = locate(self.options.state, parse_site(self.options.site).key)
        with location.open_existing() as db, suppress(DismissedError):
            plan = plans.load(db)
            if plan and (seat := db.attempt(lambda: self._join(db, plan))):
                try:
                    await self._follow(spider, db, plan, seat)
                finally:
                    # If the store is what failed, the lead notices the silence instead.
                    with suppress(SitecombError):
                        workers.leave(db, seat.worker)

    def _join(self, db: Database, plan: Plan) -> Seat | None:
        is_led = plan.lead == self._lead and plan.lead in workers.present(db)
        if not is_led or runs.stopped(db, plan.run_id):
            return None
        return Seat(db, workers.join(db, self._name))

    async def _follow(self, spider: Workplace, db: Database, plan: Plan, seat: Seat) -> None:
        fetcher = Fetcher(spider.engine, spider.pacer)
        if plan.trusted:
            fetcher.trusted_origins.add(plan.origin)
        job = spider.job = Job(self.options, db, plan, seat, fetcher, spider.pacer)
        await job.hosts.meet(plan.origin)
        member = Member(job)
        async with member.attending(self._lead_watch(member), spider.fail):
            if plan.needs_cookies:
                await _collect_cookies(job)
            await Feeder(job, spider.engine, seat.worker).run(member.should_stop, until_empty=False)

    def _lead_watch(self, member: Member) -> Callable[[], None]:
        vigil = Vigil(member.job.db)

        def leave_if_orphaned() -> None:
            is_silent = vigil.look().get(self._lead, _LEAD_GONE_AFTER) >= _LEAD_GONE_AFTER
            member.is_stopped |= is_silent or self._parent not in (None, os.getppid())

        return leave_if_orphaned


async def _collect_cookies(job: Job) -> None:
    """Go in by the start page as the lead did. Otherwise every page might redirect to a gate."""

    def ask_for(url: str) -> Ask | None:
        if origin_of(url) != job.plan.origin or job.gate.refusal_by_robots(url, job.gate.robot):
            return None
        return Ask(url)

    await job.fetcher.follow(job.plan.start, ask_for)
