"""Answers what one page asks for, and knows what it is still waiting for."""

import asyncio
import re
import time
from base64 import b64decode
from collections import Counter
from contextlib import suppress

from playwright.async_api import Error, Request, Route

from crawler.fetch.messages import Response, TransportError
from crawler.fetch.retries import GONE, is_transient
from crawler.render.cookies import PageCookies
from crawler.render.relay import Call, Relay, RelayRefusedError
from crawler.urls.site import origin_of, target_of

MOST_REQUESTS = 1000
_MOST_AWAITED_CALLS = 100
_MOST_REPEATS = 3
# A broken picture would make the page swap in its stand-in, so each gets one clear pixel.
_PIXEL = b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
_STREAM = re.compile(r"[?&]transport=(?:long)?polling|/(?:sockjs|sockjs-node|cometd)\b", re.I)
_CODE = re.compile(r"\.(?:m?js|wasm)(?:\?|$)")
_NOT_FOR_THE_BROWSER = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "location"}
    | {"content-disposition", "refresh", "link", "alt-svc", "clear-site-data"}
)


def headers_for_browser(response: Response) -> dict[str, str]:
    return {
        name: value if name == "set-cookie" else value.rpartition("\n")[2]
        for name, value in response.headers.items()
        if name not in _NOT_FOR_THE_BROWSER and re.fullmatch(r"[\w-]+", name, re.ASCII)
    }


def short_name(request: str) -> str:
    """The path alone: a query or a body may hold a token."""
    return re.split("[? ]", target_of(request))[0][:200]


class Traffic:
    def __init__(
        self, relay: Relay, cookies: PageCookies, url: str, source: bytes, lasting: frozenset[str]
    ) -> None:
        self._relay, self._cookies = relay, cookies
        self._home, self._source = origin_of(url), source
        self.blocked: set[str] = set()
        self.withheld: set[str] = set()
        """The origins and paths of the scripts and data that the rules kept from the page."""
        self.failure: Response | None = None
        """Set when a script or data did not come, so that the page is not its true self."""
        self.lacks_data = False
        """Whether the server said that some data does not exist."""
        self.waiting: Counter[str] = Counter()
        """The requests that the page is waiting for, by kind."""
        self.activity = 0
        self._lasting = lasting
        self._requests = self._calls = 0
        self._rounds: Counter[str] = Counter()
        self._answers: dict[str, Response] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def serve(self, route: Route) -> None:
        task = asyncio.create_task(self._serve(route))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def note(self, url: str) -> None:
        """Name the origin of a frame or a socket, neither of which is ever opened."""
        try:
            self._relay.check_origin(origin_of(re.sub("^ws", "http", url)), self._home)
        except RelayRefusedError as refusal:
            self.blocked.update(filter(None, [refusal.origin]))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # The page may be gone by now.
            if request.resource_type == "image":
                await route.fulfill(content_type="image/gif", body=_PIXEL)
            elif not _is_needed(request):
                if request.resource_type not in ("font", "media"):
                    self.note(request.url)
                await route.abort()
            else:
                await self._relay_and_wait(route)

    async def _relay_and_wait(self, route: Route) -> None:
        request = route.request
        kind, is_data = _kind_of(request), request.resource_type in ("xhr", "fetch")
        if self._rounds[kind] >= _MOST_REPEATS:  # A poll: the server is spared.
            await _answer(route, self._answers.get(kind))
            return
        self._requests += 1
        self._calls += is_data
        if self._requests > MOST_REQUESTS:
            self.failure = Response(
                transport_error=TransportError.BROWSER, detail=f"over {MOST_REQUESTS} requests"
            )
            return
        is_awaited = not is_data or self._calls <= _MOST_AWAITED_CALLS
        self.waiting[kind] += is_awaited
        try:
            await _answer(route, await self._fetch(request, kind, is_data))
        finally:
            self.activity += is_awaited
            self.waiting[kind] -= is_awaited
            if not self.waiting[kind]:
                del self.waiting[kind]
                self._rounds[kind] += 1

    async def _fetch(self, request: Request, kind: str, is_data: bool) -> Response | None:
        body = (request.post_data_buffer or b"") if request.method == "POST" else None
        call = Call(request.url, request.headers, await self._cookies.for_url(request.url), body)
        try:
            if is_data:
                response = await self._relay.data(call, self._home, kind in self._lasting)
            else:
                response = await self._relay.file(call, self._home)
        except RelayRefusedError as refusal:
            self.blocked.update(filter(None, [refusal.origin]))
            self.withheld.add(refusal.origin or short_name(request.url))
            return None
        self.lacks_data |= is_data and response.status in GONE
        if self._is_let_down(request.url, response, is_data):
            self.failure = _failure(request.url, response)
        self._answers[kind] = response
        return None if response.transport_error else response

    def _is_let_down(self, url: str, response: Response, is_data: bool) -> bool:
        if is_data and response.status in (401, 403):
            # An app asks who is logged in and is told "nobody". A firewall answers with a page.
            return response.is_html
        # Unlike a page, an API has good uses for statuses such as 204 and 422.
        is_refused = response.status in (401, 403, 407)
        if response.transport_error or is_refused or is_transient(response.status):
            return True
        # A dead script tag is an old mistake, but a part that the app asks for later is missed.
        is_gone = response.status in GONE or (
            response.is_html and response.body.lstrip()[:1] == b"<"
        )
        name = url.partition("?")[0].rpartition("/")[2].encode()
        return (
            is_gone and name.endswith((b".js", b".mjs")) and not (is_data or name in self._source)
        )


def _is_needed(request: Request) -> bool:
    headers, kind = request.headers, request.resource_type
    if request.method not in ("GET", "HEAD", "POST") or _STREAM.search(request.url):
        return False
    if "prefetch" in headers.get("sec-purpose", "") or headers.get("accept") == "text/event-stream":
        return False
    is_worker = kind == "other" and _CODE.search(request.url) is not None
    return is_worker or kind in ("script", "stylesheet", "xhr", "fetch")


def _kind_of(request: Request) -> str:
    """The same for requests that differ only in a timestamp or a random number."""
    text = f"{request.url} {(request.post_data_buffer or b'')[:4096].decode('latin-1')}"
    return re.sub(rf"\b{str(time.time())[:4]}\d{{6}}(?:\d{{3}})?\b|\b0\.\d{{10,}}", "", text)


def _failure(url: str, response: Response) -> Response:
    detail = f"{short_name(url)} failed ({response.transport_error or response.status})"
    return Response(
        response.status, response.headers, transport_error=TransportError.BROWSER, detail=detail
    )


async def _answer(route: Route, response: Response | None) -> None:
    if response is None or response.transport_error:
        await route.abort()
    else:
        await route.fulfill(
            status=response.status, headers=headers_for_browser(response), body=response.body
        )
