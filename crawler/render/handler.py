"""Scrapy's download handler for the pages that are rendered."""

from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler

from crawler.fetch.carriers import SiteRequest, SiteResponse, make_response
from crawler.fetch.handler import client_of

if TYPE_CHECKING:
    from crawler.render.renderer import Renderer


class RenderHandler(BaseDownloadHandler):
    lazy = True
    _renderer: "Renderer | None" = None

    async def download_request(self, request: Request) -> SiteResponse:
        assert isinstance(request, SiteRequest)
        if self._renderer is None:
            # Scrapy imports every handler, and a plain crawl must not pay for Playwright.
            from crawler.render.renderer import Renderer

            spider: Any = self.crawler.spider
            self._renderer = Renderer(client_of(self.crawler), spider.job)
        return make_response(request, await self._renderer.fetch(request.ask))

    async def close(self) -> None:
        if self._renderer is not None:
            await self._renderer.close()
