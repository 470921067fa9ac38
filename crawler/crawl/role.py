"""What a process does for a run. One leads it, and any number of others only fetch."""

from collections.abc import Callable
from typing import Protocol

from scrapy.core.engine import ExecutionEngine

from crawler.config.options import CrawlOptions
from crawler.crawl.job import Job
from crawler.fetch.pacing import Pacer
from crawler.summary import Summary


class Workplace(Protocol):
    """The spider, as its role sees it."""

    pacer: Pacer
    job: Job | None

    @property
    def engine(self) -> ExecutionEngine: ...

    @property
    def fail(self) -> Callable[[BaseException], None]: ...


class Role(Protocol):
    options: CrawlOptions

    async def play(self, spider: Workplace) -> Summary | None: ...
