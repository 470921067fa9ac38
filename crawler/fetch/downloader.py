"""Scrapy's downloader without middlewares or slots: the pacer has done their work.

It has no back-pressure of its own. The feeder bounds the replies that are not yet saved.
"""

import asyncio
import time
from typing import Any

from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.crawler import Crawler
from twisted.internet.defer import Deferred

from crawler.fetch.carriers import SiteRequest, make_response
from crawler.fetch.messages import Fault, Reply


class Downloader:
    def __init__(self, crawler: Crawler) -> None:
        self.handlers = DownloadHandlers(crawler)
        self.active: set[asyncio.Task[None]] = set()
        self._spider: Any = crawler.spider

    def needs_backout(self) -> bool:
        return False

    def fetch(self, request: SiteRequest) -> Deferred[Any]:
        result: Deferred[Any] = Deferred()
        self.active.add(asyncio.create_task(self._download(request, result)))
        return result

    async def _download(self, request: SiteRequest, result: Deferred[Any]) -> None:
        sent_at = time.time()
        response: Any
        try:
            response = await self.handlers.download_request_async(request)
        except (Exception, asyncio.CancelledError) as error:
            # Handlers turn what a site can do into replies, so this ends the run.
            self._spider.fail(error)
            response = make_response(request, Reply(fault=Fault.CUT))
        self.active.discard(asyncio.current_task())
        self._spider.pacer.finish(response.reply, sent_at)
        result.callback(response)

    async def stop(self) -> int:
        """Drop what is in flight. Its rows are still in the frontier."""
        # A task that is cancelled before its first step would never answer the engine.
        await asyncio.sleep(0)
        return sum(task.cancel() for task in self.active)

    def close(self) -> None:
        """The handlers close themselves when the engine stops."""
