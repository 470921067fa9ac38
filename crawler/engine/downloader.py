"""Scrapy's downloader: libcurl for plain requests, and Chromium for those that are rendered.

The throttle does the work of the stock downloader's slots, and the feeder bounds the responses
that are not yet saved.
"""

import asyncio
import logging
import time
from functools import partial
from typing import Any, Protocol

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.utils.misc import load_object
from twisted.internet.defer import Deferred

from crawler.engine.batches import BatchRequest, BatchResponse, Transfers
from crawler.fetch.curl import Client
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.retries import describe

logger = logging.getLogger(__name__)

_LINGER = 0.02
"""How long a response waits for those that were asked for with it."""


class PageRenderer(Protocol):
    async def fetch(self, request: Request) -> Response: ...

    async def close(self) -> None: ...


def _log(request: Request, transfer: asyncio.Future[Response]) -> None:
    if not transfer.cancelled() and not transfer.exception():
        response = transfer.result()
        logger.debug(
            "%s %s -> %s (%d bytes, %.0f ms)",
            *("RENDER" if request.render else "GET", request.url, describe(response)),
            *(response.size, response.latency * 1000),
        )


class Downloader:
    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self._spider, self._client = spider, Client(spider.options, spider.throttle.keep_pace)
        self._renderer_class: str = crawler.settings["SITECOMB_RENDERER"]
        self._renderer: PageRenderer | None = None
        self._is_verbose = logger.isEnabledFor(logging.DEBUG)
        self.active: set[asyncio.Future[Response]] = set()
        crawler.signals.connect(self._close_connections, signals.engine_stopped)

    def needs_backout(self) -> bool:
        return False

    def fetch(self, batch: BatchRequest) -> Deferred[BatchResponse]:
        if not isinstance(batch, BatchRequest):
            raise NotSupported("sitecomb's downloader sends only the spider's own requests.")
        transfers = batch.transfers | {
            self._start(request): request.url for request in batch.requests
        }
        return Deferred.fromFuture(asyncio.create_task(self._collect(batch, transfers)))

    def _start(self, request: Request) -> asyncio.Future[Response]:
        transfer: asyncio.Future[Response]
        try:
            transfer = (
                asyncio.create_task(self._render(request))
                if request.render
                else self._client.fetch(request)
            )
        except Exception as error:
            transfer = asyncio.get_running_loop().create_future()
            transfer.set_exception(error)
        self.active.add(transfer)
        transfer.add_done_callback(partial(self._free_slot, time.time()))
        if self._is_verbose:
            transfer.add_done_callback(partial(_log, request))
        return transfer

    async def _render(self, request: Request) -> Response:
        # Loaded by name, so that a plain crawl does not pay for Playwright.
        self._renderer = self._renderer or load_object(self._renderer_class)(
            self._client, self._spider.job
        )
        return await self._renderer.fetch(request)

    def _free_slot(self, sent_at: float, transfer: asyncio.Future[Response]) -> None:
        self.active.discard(transfer)
        self._spider.throttle.finish(self._response(transfer), sent_at)

    async def _collect(self, batch: BatchRequest, transfers: Transfers) -> BatchResponse:
        done, late = await asyncio.wait(transfers, timeout=_LINGER)
        if not done:
            done, late = await asyncio.wait(late, return_when=asyncio.FIRST_COMPLETED)
        responses = {url: self._response(each) for each, url in transfers.items() if each in done}
        return BatchResponse(batch, responses, {each: transfers[each] for each in late})

    def _response(self, transfer: asyncio.Future[Response]) -> Response:
        try:
            return transfer.result()
        except (Exception, asyncio.CancelledError) as error:
            # Whatever a site can do becomes a response, so this ends the run.
            self._spider.fail(error)
            return Response(transport_error=TransportError.CUT)

    async def stop(self) -> int:
        """Drop what is in flight. Its rows are still in the frontier."""
        return sum(transfer.cancel() for transfer in self.active)

    def close(self) -> None:
        """Closing takes a while, so it waits for `engine_stopped`."""

    async def _close_connections(self) -> None:
        if self._renderer:
            await self._renderer.close()
        await self._client.close()
