"""Renders one page that has been fetched, and turns what happens to it into a response."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlsplit

from playwright.async_api import BrowserContext, Error, Page, Route
from playwright.async_api import Request as BrowserRequest

from crawler.fetch.messages import PAGE_LIMIT, Request, Response, TransportError
from crawler.i18n import _
from crawler.page.read import read_content
from crawler.page.soft_404 import says_gone
from crawler.page.tree import page_encoding
from crawler.render.chromium import ANSWER_SECONDS
from crawler.render.cookies import PageCookies
from crawler.render.relay import Relay
from crawler.render.settling import MARKER, Settling, Snapshot
from crawler.render.traffic import Traffic, headers_for_browser, short_name
from crawler.urls.resolve import absolute

_MOST_LOADS = 3


def is_page(response: Response) -> bool:
    return response.status == 200 and response.is_html and not response.transport_error


class Tab:
    def __init__(
        self,
        context: BrowserContext,
        relay: Relay,
        request: Request,
        source: Response,
        lasting: frozenset[str],
    ) -> None:
        self._context, self._relay, self._request, self._source = context, relay, request, source
        self._cookies = PageCookies(context)
        self.traffic = Traffic(relay, self._cookies, request.url, source.body, lasting)
        self._page: Page | None = None
        self._loads = 0
        self._address = request.url
        """As the browser spells it."""
        self._cut_short: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        self._loaded = asyncio.Event()

    async def render(self, settling: Settling, timeout: float) -> Response:
        async with asyncio.timeout(ANSWER_SECONDS):
            await self._context.route("**/*", self._route)
            await self._cookies.add(self._request.url, self._source.cookies or {})
            self._page = page = await self._context.new_page()
        page.on("websocket", lambda socket: self.traffic.note(socket.url))
        drawing = asyncio.create_task(self._draw(page, settling))
        try:
            await asyncio.wait(
                [drawing, self._cut_short], timeout=timeout, return_when=asyncio.FIRST_COMPLETED
            )
            if not drawing.done():
                self._end(
                    Response(transport_error=TransportError.BROWSER, detail=self._why_late(timeout))
                )
        finally:
            drawing.cancel()
            await asyncio.gather(drawing, return_exceptions=True)
        response = (self._cut_short if self._cut_short.done() else drawing).result()
        # An app that misses its data may well leave for its error page, so the failure comes first.
        return replace(
            self.traffic.failure or response, blocked=tuple(sorted(self.traffic.blocked))
        )

    def _why_late(self, timeout: float) -> str:
        if not self.traffic.waiting:
            return _("not at rest within {seconds:g} s").format(seconds=timeout)
        name = short_name(min(self.traffic.waiting))
        return _("{name} did not answer within {seconds:g} s").format(name=name, seconds=timeout)

    async def _draw(self, page: Page, settling: Settling) -> Response:
        await page.goto(self._request.url, wait_until="commit")
        while True:
            await self._loaded.wait()
            loads = self._loads
            try:
                snapshot = await settling.wait(page, self.traffic)
            except Error as error:
                if "context was destroyed" not in error.message:  # As a reload does.
                    raise
            else:
                if loads == self._loads:
                    return self._response(snapshot)

    def _response(self, snapshot: Snapshot) -> Response:
        source = self._source
        if _is_elsewhere(self._address, snapshot.url):
            return self._redirect(snapshot.url)
        if len(snapshot.body) > PAGE_LIMIT:
            detail = f"over {PAGE_LIMIT >> 20} MiB"
            return replace(
                source, body=b"", transport_error=TransportError.TOO_LARGE, detail=detail
            )
        if self.traffic.withheld and snapshot.looks_unfinished:
            names = ", ".join(sorted(self.traffic.withheld)[:5])
            message = (
                _("empty without {names}; see --render-allow")
                if self.traffic.blocked
                else _("empty without {names}; see --exclude and robots.txt")
            )
            return Response(
                transport_error=TransportError.BROWSER, detail=message.format(names=names)
            )
        # "No such article" need not look like the app's view for an unknown route.
        is_not_found = self.traffic.lacks_data and says_gone(read_content(snapshot.body))
        return replace(
            source, body=snapshot.body, source=source.body, rendered=True, is_not_found=is_not_found
        )

    def _redirect(self, url: str) -> Response:
        if (target := absolute(url)) is None:
            return Response(
                transport_error=TransportError.BROWSER, detail=_("the page left the web")
            )
        return Response(302, {"location": target}, size=self._source.size, rendered=True)

    async def _route(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # The page may be gone by now.
            if request.url.endswith(MARKER):
                await route.fulfill(status=204)
            elif not request.is_navigation_request():
                self.traffic.serve(route)
            elif self._is_own(request) and await self._may_load(request.url):
                await self._load(route)
            else:
                self.traffic.note(request.url)
                await route.fulfill(status=204)  # The browser stays where it is.

    def _is_own(self, request: BrowserRequest) -> bool:
        """Not a frame's, a popup's or a form's."""
        with suppress(Error):  # A popup's first request has no frame yet.
            return bool(self._page and request.frame == self._page.main_frame) and (
                request.method == "GET"
            )
        return False

    async def _may_load(self, url: str) -> bool:
        if not self._loads:
            self._address = url
        elif url != self._address:
            if urlsplit(url)[:3] == urlsplit(self._address)[:3]:
                await self._keep_gate_cookies()
            self._end(self._redirect(url))
        elif self._loads < _MOST_LOADS:
            # Pages reload themselves once they have set a cookie or stored a version.
            self._loaded.clear()
            self._loads += 1
            cookies = await self._keep_gate_cookies()
            self._source = await self._relay.reload(self._request, cookies)
            if not is_page(self._source):
                self._end(self._source)
        else:
            return False
        self._loads = self._loads or 1
        return not self._cut_short.done()

    async def _keep_gate_cookies(self) -> dict[str, str]:
        """The page's cookies. If it is a bare challenge, all other pages need them too."""
        cookies = await self._cookies.for_url(self._request.url)
        if cookies and b"<a " not in self._source.body.lower():
            self._relay.keep_gate_cookies(self._request.url, cookies)
        return cookies

    async def _load(self, route: Route) -> None:
        source = self._source
        is_xml = "xhtml" in source.headers.get("content-type", "")
        charset = page_encoding(source.body, source.headers)
        media_type = f"{'application/xhtml+xml' if is_xml else 'text/html'}; charset={charset}"
        headers = headers_for_browser(source) | {"content-type": media_type}
        await route.fulfill(headers=headers, body=source.body)
        self._loaded.set()

    def _end(self, response: Response) -> None:
        if not self._cut_short.done():
            self._cut_short.set_result(response)


def _is_elsewhere(requested: str, reached: str) -> bool:
    """A page that only writes its state into the fragment or the query, as ?page=1, stays."""
    old, new = urlsplit(requested), urlsplit(reached)
    if old[:2] != new[:2] or unquote(old.path, "latin-1") != unquote(new.path, "latin-1"):
        return True
    before, after = ({*parse_qsl(url.query, True, encoding="latin-1")} for url in (old, new))
    return not before <= after
