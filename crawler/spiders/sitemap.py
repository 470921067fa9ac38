"""The spider: it makes one observation of each response or failure."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure

from crawler import debug_log
from crawler.config.options import parse_options
from crawler.crawl.job import Job
from crawler.crawl.role import Role
from crawler.crawl.worker import Worker
from crawler.engine import items, settings_check, stats
from crawler.engine.batches import BatchRequest
from crawler.errors import SitecombError
from crawler.fetch.throttle import Throttle
from crawler.store.items import forget_dropped
from crawler.summary import Summary
from crawler.workers.credentials import secret_texts

# Windows's `select` takes 512 sockets, and a request may try IPv4 and IPv6 at once.
_MOST_IN_FLIGHT = 250 if sys.platform == "win32" else sys.maxsize


class SitemapSpider(Spider):
    name = "sitemap"

    def __init__(self, role: Role, sends_items: bool = False) -> None:
        super().__init__()
        self.role, self.options, self._sends_items = role, role.options, sends_items
        debug_log.hide(*secret_texts(self.options))
        self.throttle = Throttle(min(self.options.concurrency, _MOST_IN_FLIGHT), self.options.rate)
        self.job: Job | None = None
        self.work: asyncio.Task[None] | None = None
        self.summary: Summary | None = None
        self.error: BaseException | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, role: Role | None = None, **values: Any) -> Self:
        """Without a `role` it coordinates a run, with options as `scrapy crawl -a` gives them."""
        settings = crawler.settings
        # A script that makes the crawler itself may connect to its signals.
        sends_items = role is None or settings_check.has_hooks(settings)
        if role is None:
            from crawler.crawl.coordinator import Coordinator

            role = Coordinator(settings_check.obey(settings, parse_options(values), values))
        if isinstance(role, Worker):
            sends_items = False
            settings_check.disable_hooks(settings)
        elif sends_items:
            settings_check.enable_hooks(settings)
        spider = super().from_crawler(crawler, role, sends_items)
        # Scrapy would log this, lose the page, and exit 0.
        crawler.signals.connect(spider._fail_with, signals.spider_error)
        crawler.signals.connect(spider._check_feeds, signals.feed_exporter_closed)
        return spider

    @property
    def engine(self) -> ExecutionEngine:
        return self.crawler.engine

    async def start(self) -> AsyncIterator[Any]:
        """The role sends requests to the engine itself, in batches, so nothing is yielded here."""
        self.work = asyncio.create_task(self._play())
        try:
            await self.work
        except asyncio.CancelledError:
            self.error = self.error or KeyboardInterrupt()
        finally:
            await self.engine.downloader.stop()
        if self.error:
            raise CloseSpider("failed", error=True)
        return
        yield

    async def _play(self) -> None:
        try:
            if not self.error:
                if settings_check.has_feeds(self.settings):
                    from crawler.engine import feeds

                    feeds.check_opened(self.crawler)
                self.summary = await self.role.play(self)
                if self.summary:
                    stats.count_results(self.crawler.stats, self.summary)
        except (Exception, KeyboardInterrupt) as error:
            self.error = self.error or error

    def parse(self, response: Any, **kwargs: Any) -> Iterator[BatchRequest]:
        """The observations go straight to our pipelines: they are no items for a user's feed."""
        if self.job is None or self.work is None or self.work.done():
            return
        if response.rest:
            yield response.rest
        observations = [self.job.observe(url, each) for url, each in response.responses.items()]
        processor: Any = self.engine.scraper.itemproc
        processor.process_observations(observations)

    async def send_items(self, job: Job) -> None:
        job.session.commit(lambda: forget_dropped(job.db))
        if self._sends_items:
            stats.count_responses(self.crawler.stats, job.db, job.plan.run_id)
            await items.send_items(self.crawler, job.db, job.session)

    def _check_feeds(self) -> None:
        from crawler.engine import feeds

        try:
            feeds.check_stored(self.crawler)
        except SitecombError as error:
            self.error = self.error or error

    def fail(self, error: BaseException) -> None:
        """End the run with `error`. What is not committed stays in the frontier."""
        if self.work is None or not self.work.done():
            self.error = self.error or error
        if self.work:
            self.work.cancel()

    def _fail_with(self, failure: Failure) -> None:
        self.fail(failure.value or RuntimeError(failure))
