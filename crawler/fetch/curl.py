"""Many requests at once over libcurl, on the running asyncio loop."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

import pycurl

from crawler.fetch.gates import CookieGates
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.network import Network
from crawler.fetch.session import Session
from crawler.fetch.transfer import Transfer
from crawler.urls.site import host_of

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions


class Client:
    """Keeps connections until it is closed. It follows redirects only through a cookie gate."""

    def __init__(
        self, options: CrawlOptions, keep_pace: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """`keep_pace` is awaited before each further request that a cookie gate makes necessary."""
        self.session = Session(Network.of(options), options.timeout)
        self.gates = CookieGates(self._send_paced)
        self._keep_pace = keep_pace
        self._idle: list[Transfer] = []
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, max(16, 2 * options.concurrency))

    def fetch(self, request: Request) -> asyncio.Future[Response]:
        """A network failure is a `Response` too. Cancelling the future ends the request."""
        if request.is_foreign:
            return self.send(request)
        request.cookies = self.gates.cookies_for(request.url)
        return self._start(self._prepared(request), reuse=True, gated=request)

    def send(self, request: Request) -> asyncio.Future[Response]:
        """One request, with the cookies that it names and whatever comes of it."""
        if request.public_only:  # Its handle is set up in ways that no other request may inherit.
            transfer = Transfer(self.session)
            if not transfer.prepare_public_only(request):
                transfer.close()
                refused = asyncio.get_running_loop().create_future()
                error, host = TransportError.PRIVATE, host_of(request.url)
                refused.set_result(Response(transport_error=error, detail=host, sent=False))
                return refused
            return self.perform(transfer)
        return self._start(self._prepared(request), reuse=True)

    def perform(self, transfer: Transfer) -> asyncio.Future[Response]:
        """Run a transfer that the caller has prepared, and close it."""
        return self._start(transfer, reuse=False)

    async def close(self) -> None:
        """Cancels what is in flight."""
        await self._multi.aclose()
        while self._idle:
            self._idle.pop().close()

    async def _send_paced(self, request: Request) -> Response:
        if self._keep_pace:
            await self._keep_pace()
        return await self.send(request)

    def _prepared(self, request: Request) -> Transfer:
        transfer = self._idle.pop() if self._idle else Transfer(self.session)
        transfer.prepare(request)
        return transfer

    def _start(
        self, transfer: Transfer, reuse: bool, gated: Request | None = None
    ) -> asyncio.Future[Response]:
        result: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        self._add(transfer, reuse, gated, result)
        return result

    def _add(
        self,
        transfer: Transfer,
        reuse: bool,
        gated: Request | None,
        result: asyncio.Future[Response],
    ) -> None:
        ended = self._multi.add_handle(transfer.curl)
        ended.add_done_callback(partial(self._finish, transfer, reuse, gated, result))
        result.add_done_callback(lambda _result: ended.cancel())

    def _finish(
        self,
        transfer: Transfer,
        reuse: bool,
        gated: Request | None,
        result: asyncio.Future[Response],
        ended: asyncio.Future[pycurl.Curl],
    ) -> None:
        error = None if ended.cancelled() else ended.exception()
        if ended.cancelled() or result.cancelled():
            transfer.close()
            result.cancel()
            return
        try:
            response = transfer.finish(*error.args) if error else transfer.finish()
            if error and transfer.falls_back(response):
                self._add(transfer, reuse, gated, result)
                return
            if reuse:
                self._idle.append(transfer)
            else:
                transfer.close()
            if gated and self.gates.may_be_gated(gated, response):
                task = asyncio.create_task(self._pass_gate(gated, response, result))
                result.add_done_callback(lambda _result: task.cancel())
            else:
                result.set_result(response)
        except Exception as bug:  # Or the caller would wait for ever.
            result.set_exception(bug)

    async def _pass_gate(
        self, request: Request, response: Response, result: asyncio.Future[Response]
    ) -> None:
        try:
            response = await self.gates.pass_gate(request, response)
            if not result.done():
                result.set_result(response)
        except Exception as bug:
            result.set_exception(bug)
        finally:
            result.cancel()  # In case the client was closed meanwhile.
