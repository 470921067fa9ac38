"""Makes the browser's requests with the crawl's own client, under the crawl's own rules."""

import asyncio
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

import pycurl

from crawler.crawl.job import Job
from crawler.fetch.cookies import cookies_set_by
from crawler.fetch.curl import Client
from crawler.fetch.messages import Request, Response
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.session import header_lines
from crawler.fetch.transfer import Transfer
from crawler.i18n import _
from crawler.reasons import Reason
from crawler.store import warnings
from crawler.store.warnings import WarningKind
from crawler.urls.origins import AllowedOrigins
from crawler.urls.site import origin_of

_CACHE_BYTES = 64 << 20
_MOST_WARNINGS = 5
_NOT_RELAYED = frozenset(
    {"accept-encoding", "connection", "content-length", "cookie", "host", "range", "user-agent"}
    | {"if-modified-since", "if-none-match", "sec-ch-ua", "sec-ch-ua-mobile", "sec-ch-ua-platform"}
)


class Call(NamedTuple):
    url: str
    headers: Mapping[str, str]
    cookies: dict[str, str]
    body: bytes | None = None
    """None for a GET."""


class RelayRefusedError(Exception):
    """A request that is not made. `origin` is set if it was refused for being another origin's."""

    def __init__(self, origin: str | None = None) -> None:
        self.origin = origin


class Relay:
    def __init__(self, client: Client, job: Job) -> None:
        self.session = client.session
        self._client, self._job = client, job
        self._allowed = AllowedOrigins(job.options.render_allow)
        self._slots = asyncio.Semaphore(job.options.concurrency)
        self._files: dict[tuple[str, str], asyncio.Task[Response]] = {}
        self._cached_bytes = 0
        self._warned: set[str] = set()

    async def page(self, request: Request) -> Response:
        async with self._slots:
            return await self._client.fetch(request)

    async def probe(self, request: Request) -> Response:
        """It has the slot of the page that caused it, but keeps the pace."""
        await self._job.throttle.keep_pace()
        return await self.page(request)

    async def reload(self, request: Request, cookies: dict[str, str]) -> Response:
        await self._job.throttle.keep_pace()
        async with self._slots:
            return await self._client.send(replace(request, cookies=cookies))

    def keep_gate_cookies(self, url: str, cookies: Mapping[str, str]) -> None:
        self._client.gates.keep(url, cookies)

    def check_origin(self, origin: str, home: str) -> None:
        if origin != home and origin not in self._allowed:
            raise RelayRefusedError(None if "@" in origin else origin)

    async def file(self, call: Call, home: str) -> Response:
        """A script or a style sheet, which is fetched once for all pages."""
        key = home, call.url
        if key not in self._files:
            self._files[key] = task = asyncio.create_task(self.data(call, home))
            task.add_done_callback(lambda _task: self._keep_if_sound(key))
        return await asyncio.shield(self._files[key])

    async def data(self, call: Call, home: str, is_lasting: bool = False) -> Response:
        """Follows redirects, since the browser would try to follow them by itself."""
        origin, set_cookies = origin_of(call.url), []
        chain = RedirectChain(call.url)
        for url in chain:
            self._check(url, home)
            async with nullcontext() if is_lasting else self._slots:
                response = await self._send(call)
            cookies = call.cookies
            # The browser takes the last response for the first URL's, and its cookies too.
            if (lines := response.headers.get("set-cookie")) and origin_of(url) == origin:
                set_cookies.append(lines)
                cookies = cookies | cookies_set_by(response)
            if target := chain.follow(response):
                headers = dict(call.headers)
                if origin_of(target) != origin_of(url):
                    headers.pop("authorization", None)
                    cookies = {}
                body = call.body if response.status in (307, 308) else None
                call = Call(target, headers, cookies, body)
        response.headers.pop("set-cookie", None)
        if set_cookies:
            response.headers["set-cookie"] = "\n".join(set_cookies)
        return response

    def close(self) -> None:
        for task in self._files.values():
            task.cancel()

    def _check(self, url: str, home: str) -> None:
        self.check_origin(origin_of(url), home)
        url_filter = self._job.url_filter
        verdict = None if url_filter.rules.allowed(url) else url_filter.rules.refusal(url)
        if verdict and verdict.reason is Reason.ACTION:
            raise RelayRefusedError
        if verdict and verdict.reason is Reason.EXCLUDED:
            message = _(
                "Rendered pages did not load {url}, which is excluded. "
                "If they need it, name it with --allow."
            )
        elif origin_of(url) == home and (
            verdict := url_filter.refusal_by_robots(url, url_filter.robot)
        ):
            message = _(
                "Rendered pages did not load {url}, which robots.txt forbids. "
                "If they need it, allow it there, for search engines too."
            )
        else:
            return
        if verdict.detail not in self._warned and len(self._warned) < _MOST_WARNINGS:
            self._warned.add(verdict.detail)
            warnings.add(
                self._job.db, WarningKind.WARNING, [message.format(url=url.partition("?")[0])]
            )
        raise RelayRefusedError

    async def _send(self, call: Call) -> Response:
        trusted = self._job.fetcher.is_trusted(call.url)
        ours = self.session.trusted_headers if trusted else self.session.public_headers
        ours = [line for line in ours if not line.startswith(b"Accept:")]
        taken = _NOT_RELAYED | {line.partition(b":")[0].decode().lower() for line in ours}
        theirs = header_lines(pair for pair in call.headers.items() if pair[0] not in taken)
        transfer = Transfer(self.session)
        transfer.prepare(Request(call.url, trusted=trusted, document=True, cookies=call.cookies))
        transfer.curl.setopt(pycurl.HTTPHEADER, [*ours, *theirs, b"Expect:"])
        if call.body is not None:
            transfer.post(call.body)
        return await self._client.perform(transfer)

    def _keep_if_sound(self, key: tuple[str, str]) -> None:
        task = self._files[key]
        response = None if task.cancelled() or task.exception() else task.result()
        if response is None or response.transport_error or response.status not in (200, 404):
            del self._files[key]
            return
        # What every page needs comes first, so a full cache just takes no more.
        size = len(response.body) + 4096
        if self._cached_bytes + size > _CACHE_BYTES:
            del self._files[key]
        else:
            self._cached_bytes += size
