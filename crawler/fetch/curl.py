"""Many requests at once over libcurl, on the running asyncio loop."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

import pycurl

from crawler.fetch.messages import Request, Response
from crawler.fetch.network import Network
from crawler.fetch.session import Session
from crawler.fetch.transfer import Transfer

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions


class Client:
    """Keeps connections and cookies until it is closed. It follows no redirect."""

    def __init__(self, options: CrawlOptions) -> None:
        self.session = Session(Network.of(options), options.timeout)
        self._idle: list[Transfer] = []
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, max(16, 2 * options.concurrency))

    def fetch(self, request: Request) -> asyncio.Future[Response]:
        """A network failure is a `Response` too. Cancelling the future ends the request."""
        transfer = self._idle.pop() if self._idle else Transfer(self.session)
        transfer.prepare(request)
        return self.perform(transfer, reuse=True)

    def perform(self, transfer: Transfer, reuse: bool) -> asyncio.Future[Response]:
        result: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        ended = self._multi.add_handle(transfer.curl)
        ended.add_done_callback(partial(self._finish, transfer, reuse, result))
        result.add_done_callback(lambda _result: ended.cancel())
        return result

    async def close(self) -> None:
        """Cancels what is in flight."""
        await self._multi.aclose()
        while self._idle:
            self._idle.pop().close()

    def _finish(
        self,
        transfer: Transfer,
        reuse: bool,
        result: asyncio.Future[Response],
        ended: asyncio.Future[pycurl.Curl],
    ) -> None:
        error = None if ended.cancelled() else ended.exception()
        if ended.cancelled() or result.cancelled():
            transfer.close()
            result.cancel()
            return
        try:
            result.set_result(transfer.finish(*error.args) if error else transfer.finish())
            if reuse:
                self._idle.append(transfer)
            else:
                transfer.close()
        except Exception as bug:  # Or the caller would wait for ever.
            result.set_exception(bug)
