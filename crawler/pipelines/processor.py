"""Scrapy's item processor: observations go to our pipelines, and page items to the user's."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from crawler.crawl.observation import Observation
from crawler.engine.items import hook_error
from crawler.pipelines.base import Pipeline


class ItemProcessor(ItemPipelineManager):
    def __init__(self, *pipelines: Any, crawler: Crawler) -> None:
        self._ours = [each for each in pipelines if isinstance(each, Pipeline)]
        self._host: Any = crawler.spider
        super().__init__(*(each for each in pipelines if each not in self._ours), crawler=crawler)

    def process_observations(self, observations: list[Observation]) -> None:
        for pipeline in self._ours:
            pipeline.process_item(observations)

    async def open_spider_async(self) -> None:
        try:
            await super().open_spider_async()
        except Exception as error:
            self._host.fail(hook_error("open_spider", error))

    async def close_spider_async(self) -> None:
        try:
            await super().close_spider_async()
        except Exception as error:
            self._host.error = self._host.error or hook_error("close_spider", error)
