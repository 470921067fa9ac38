"""What the pipelines share."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler

from crawler.crawl.observation import Observation

if TYPE_CHECKING:
    from crawler.crawl.job import Job


class Pipeline(ABC):
    """Ours take a batch of observations, and drop none: its frontier row would stay leased."""

    def __init__(self, spider: Any) -> None:
        self._spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider)

    def process_item(self, item: list[Observation]) -> list[Observation]:
        for observation in item:
            self.process(observation)
        return item

    @abstractmethod
    def process(self, item: Observation) -> None: ...

    @property
    def job(self) -> "Job":
        """It exists only once the site's origin is known."""
        job: Job = self._spider.job
        return job
