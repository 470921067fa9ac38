"""Many requests at once over libcurl, on the running asyncio loop."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

import pycurl

from crawler.fetch.faults import explain
from crawler.fetch.messages import Ask, Reply
from crawler.fetch.network import Network, check_network_options
from crawler.fetch.transfer import Session, Transfer

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

__all__ = ["Client", "check_network_options", "explain"]


class Client:
    """Keeps connections and cookies until it is closed. It follows no redirect."""

    def __init__(self, options: CrawlOptions) -> None:
        self._session = Session(Network.of(options), options.timeout)
        self._idle: list[Transfer] = []
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, max(16, 2 * options.concurrency))

    def fetch(self, ask: Ask) -> asyncio.Future[Reply]:
        """A network failure is a `Reply` with a fault. Cancelling the future ends the request."""
        transfer = self._idle.pop() if self._idle else Transfer(self._session)
        transfer.prepare(ask)
        result: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        inner = self._multi.add_handle(transfer.curl)

        def finish(inner: asyncio.Future[pycurl.Curl]) -> None:
            if inner.cancelled():
                result.cancel()
                return
            error = inner.exception()
            reply = transfer.finish(*error.args) if error else transfer.finish()
            self._idle.append(transfer)
            if not result.done():
                result.set_result(reply)

        inner.add_done_callback(finish)
        result.add_done_callback(lambda _: inner.cancel())
        return result

    async def close(self) -> None:
        await self._multi.aclose()
        while self._idle:
            self._idle.pop().close()
