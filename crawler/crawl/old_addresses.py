"""After a site has moved to another origin: which of its old addresses answer 301, and to where."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from crawler.config.options import CrawlOptions
from crawler.crawl.documents import fetch_robots, may_redirect
from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.fetch.messages import Request
from crawler.fetch.retries import redirect_target
from crawler.fetch.robots import Robots
from crawler.judge.url_filter import robot_name
from crawler.store import runs, url_changes
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.store.url_changes import OldAddress
from crawler.store.workers import WorkerSession
from crawler.urls.site import origin_of

logger = logging.getLogger(__name__)

_LEAST_RECHECKED = 200
_PASSES_TO_RECHECK_ALL = 7


async def check_old_addresses(
    db: Database,
    session: WorkerSession,
    plan: Plan,
    options: CrawlOptions,
    fetcher: Fetcher,
    started: float,
) -> None:
    """Call it between crawling and judging. `started` is on the monotonic clock."""
    session.commit(partial(url_changes.note_move, db, plan.origin, int(time.time())))
    stop = runs.stopped(db, plan.run_id) or Stop.FINISHED
    if not plan.sees_whole_site(stop) or "baidu" not in options.profiles:
        return
    unchecked, checked = url_changes.counts(db)
    limit = unchecked + max(_LEAST_RECHECKED, checked // _PASSES_TO_RECHECK_ALL)
    if options.max_pages:
        limit = min(limit, max(0, options.max_pages - runs.tally(db, plan.run_id).requests))
    deadline = started + (options.max_time or float("inf"))
    checker = _Checker(db, plan, options, fetcher, deadline)
    for batch in url_changes.longest_unchecked(db, limit):
        targets = await checker.targets_of(batch)
        session.commit(partial(url_changes.save_targets, db, targets, int(time.time())))
        if not targets:
            return  # The old origin is in trouble, or time is up.


class _Checker:
    def __init__(
        self, db: Database, plan: Plan, options: CrawlOptions, fetcher: Fetcher, deadline: float
    ) -> None:
        self._db, self._plan, self._options = db, plan, options
        self._fetcher, self._deadline = fetcher, deadline
        self._robots: dict[str, Robots | None] = {}

    async def targets_of(self, batch: list[OldAddress]) -> dict[int, str | None]:
        """By page, the target of its 301 or None. An address that failed is absent."""
        for origin in {origin_of(old.url) for old in batch} - self._robots.keys():
            self._robots[origin] = None
            if may_redirect(origin + "/", self._plan.start):
                with suppress(SitecombError):
                    body = await fetch_robots(self._fetcher, self._db, origin, patient=False)
                    self._robots[origin] = Robots(body)
        waiting, targets = iter(batch), dict[int, str | None]()
        await asyncio.gather(
            *(self._check(waiting, targets) for _ in range(self._options.concurrency))
        )
        return targets

    async def _check(self, waiting: Iterator[OldAddress], targets: dict[int, str | None]) -> None:
        for page_id, url in waiting:
            robots = self._robots[origin_of(url)]
            if robots is None or time.monotonic() >= self._deadline:
                return
            target = None
            if not robots.forbids(url, robot_name(self._options)):
                try:
                    response = await self._fetcher.fetch(Request(url), patient=False)
                except SitecombError:
                    return
                if response.transport_error or response.status == 429:
                    return
                if response.status >= 500:
                    continue
                if response.status == 301:
                    target = redirect_target(response, url)
            logger.debug("The old address %s has moved for good to %s", url, target or "nowhere")
            targets[page_id] = target
