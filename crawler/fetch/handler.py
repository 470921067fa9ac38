"""Scrapy's download handler for http and https."""

from typing import Any, Self

from scrapy.crawler import Crawler

from crawler.fetch.carriers import SiteRequest, SiteResponse, make_response
from crawler.fetch.curl import Client


def client_of(crawler: Crawler) -> Client:
    """One for all of a crawl's handlers, so that they share cookies and connections."""
    spider: Any = crawler.spider
    client = spider.client = getattr(spider, "client", None) or Client(spider.options)
    return client


class CurlHandler:
    lazy = False

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._client: Client | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: SiteRequest) -> SiteResponse:
        if self._client is None:
            # Scrapy may build its handlers before the spider has its options.
            self._client = client_of(self._crawler)
        return make_response(request, await self._client.fetch(request.ask))

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
