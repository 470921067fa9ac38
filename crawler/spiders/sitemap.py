"""The spider: it makes one observation of each answer or failure."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure

from crawler.config.options import parse_options
from crawler.crawl.job import Job
from crawler.crawl.observation import Observation
from crawler.crawl.role import Role
from crawler.engine.batches import BatchRequest
from crawler.fetch.throttle import Throttle
from crawler.summary import Summary


class SitemapSpider(Spider):
    name = "sitemap"

    def __init__(self, role: Role | None = None, **values: Any) -> None:
        """Without a `role` it leads a run, with options as `scrapy crawl -a` gives them."""
        super().__init__()
        if role is None:
            from crawler.crawl.coordinator import Coordinator

            role = Coordinator(parse_options(values))
        self.role, self.options = role, role.options
        self.throttle = Throttle(self.options.concurrency, self.options.rate)
        self.job: Job | None = None
        self.work: asyncio.Task[None] | None = None
        self.summary: Summary | None = None
        self.error: BaseException | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        # Scrapy would log these, lose the page, and exit 0.
        crawler.signals.connect(spider._fail_with, signals.spider_error)
        crawler.signals.connect(spider._fail_with, signals.item_error)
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
                self.summary = await self.role.play(self)
        except (Exception, KeyboardInterrupt) as error:
            self.error = self.error or error

    def parse(self, response: Any, **kwargs: Any) -> Iterator[BatchRequest | list[Observation]]:
        """The item is the observations of the responses that came together."""
        if self.job is None or self.work is None or self.work.done():
            return
        if response.rest:
            yield response.rest
        yield [self.job.observe(url, each) for url, each in response.responses.items()]

    def fail(self, error: BaseException) -> None:
        """End the run with `error`. What is not committed stays in the frontier."""
        if self.work is None or not self.work.done():
            self.error = self.error or error
        if self.work:
            self.work.cancel()

    def _fail_with(self, failure: Failure) -> None:
        self.fail(failure.value or RuntimeError(failure))
