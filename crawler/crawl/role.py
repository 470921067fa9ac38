"""What a process does for a run. One coordinates it, and any number of others only fetch."""

from collections.abc import Callable
from typing import Protocol

from scrapy.core.engine import ExecutionEngine

from crawler.config.options import CrawlOptions
from crawler.crawl.job import Job
from crawler.fetch.throttle import Throttle
from crawler.summary import Summary


class RoleHost(Protocol):
    """The spider, as its role sees it."""

    throttle: Throttle
    job: Job | None

    @property
    def engine(self) -> ExecutionEngine: ...

    @property
    def fail(self) -> Callable[[BaseException], None]: ...

    async def send_items(self, job: Job) -> None:
        """Once the crawl is over and before judging, since the user's pipelines may drop pages."""


class Role(Protocol):
    options: CrawlOptions

    async def play(self, spider: RoleHost) -> Summary | None: ...
