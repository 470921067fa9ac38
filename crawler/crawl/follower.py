"""A worker that joins a run which another process leads."""

import os
from collections.abc import Callable

from crawler.config.options import CrawlOptions
from crawler.crawl.feeder import Feeder
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.job import Job
from crawler.crawl.member import Member
from crawler.crawl.role import Workplace
from crawler.store import plan as plans
from crawler.store import workers
from crawler.store.location import locate
from crawler.urls.site import parse_site


class Follower:
    def __init__(self, options: CrawlOptions, parent: int | None = None) -> None:
        """`parent` is the lead's process id, where the lead started this process."""
        self.options, self._parent = options, parent

    async def play(self, spider: Workplace) -> None:
        location = locate(self.options.state, parse_site(self.options.site).key)
        with location.open_existing() as db:
            plan = plans.load(db)
            if plan is None or plan.lead not in workers.present(db):
                return
            fetcher = Fetcher(spider.engine, spider.pacer)
            if plan.trusted:
                fetcher.trusted_origins.add(plan.origin)
            job = spider.job = Job(self.options, db, plan, fetcher, spider.pacer)
            member = Member(job, workers.join(db))
            async with member.attending(self._lead_watch(member), spider.fail):
                feeder = Feeder(job, spider.engine, member.worker)
                await feeder.run(member.should_stop, until_empty=False)

    def _lead_watch(self, member: Member) -> Callable[[], None]:
        def leave_if_orphaned() -> None:
            db = member.job.db
            workers.bury(db)
            is_orphan = self._parent not in (None, os.getppid())
            member.is_stopped |= is_orphan or member.job.plan.lead not in workers.present(db)

        return leave_if_orphaned
