"""Fetches a page, renders it if it is one, and replaces a browser that is lost."""

import asyncio
import os

from crawler.config.rendering import find_browser
from crawler.crawl.job import Job
from crawler.fetch.curl import Client
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.network import Network
from crawler.render.chromium import ANSWER_SECONDS, Chromium
from crawler.render.notfound import NotFoundViews
from crawler.render.relay import Relay
from crawler.render.settling import LastingCalls, Settling
from crawler.render.tab import Tab, is_page

_TABS_A_CORE = 2


class Renderer:
    def __init__(self, client: Client, job: Job) -> None:
        self._job, self._options = job, job.options
        self._relay = Relay(client, job)
        self._lasting = LastingCalls()
        self._not_found = NotFoundViews(job, self._probe)
        self._tabs = asyncio.Semaphore(_TABS_A_CORE * (os.cpu_count() or 1))
        self._chromium: Chromium | None = None
        self._closing: list[asyncio.Task[None]] = []

    async def fetch(self, request: Request) -> Response:
        job, url = self._job, request.url
        response = await self._draw(request, await self._relay.page(request))
        if url == job.plan.start or job.url_filter.rules.allowed(url):
            response.is_not_found = False
        elif response.rendered and is_page(response) and url in job.underway:
            response.is_not_found |= await self._not_found.matches(url, response)
        return response

    async def _probe(self, request: Request) -> Response:
        return await self._draw(request, await self._relay.probe(request))

    async def _draw(self, request: Request, source: Response) -> Response:
        if not is_page(source):
            return source
        async with self._tabs:
            response = await self._render(chromium := await self._running(), request, source)
            if response.transport_error and chromium.is_lost:  # Another page may be to blame.
                response = await self._render(await self._running(), request, source)
        return response

    async def close(self) -> None:
        self._relay.close()
        self._retire()
        await asyncio.gather(*self._closing)

    async def _running(self) -> Chromium:
        if self._chromium is None or self._chromium.is_lost:
            self._retire()
            options = self._options
            self._chromium = Chromium(find_browser(options), Network.of(options).user_agent)
        chromium = self._chromium
        await asyncio.shield(chromium.launched)
        return chromium

    def _retire(self) -> None:
        if self._chromium:
            self._closing.append(asyncio.create_task(self._chromium.close()))
        self._chromium = None

    async def _render(self, chromium: Chromium, request: Request, source: Response) -> Response:
        context = tab = None
        timeout = self._options.timeout
        settling = Settling(
            self._lasting, request.url, request.url not in self._job.underway, timeout
        )
        try:
            context = await asyncio.wait_for(chromium.new_context(), ANSWER_SECONDS)
            tab = Tab(context, self._relay, request, source, self._lasting.known)
            return await tab.render(settling, timeout)
        except TimeoutError:
            return Response(transport_error=TransportError.BROWSER, detail="no answer")
        except Exception as error:
            if not _is_playwrights(error):
                raise
            return Response(transport_error=TransportError.BROWSER, detail="crashed")
        finally:
            if tab:
                await tab.traffic.close()
            await chromium.release(context)


def _is_playwrights(error: Exception) -> bool:
    """It raises a bare `Exception` when its driver is gone."""
    return type(error) is Exception or type(error).__module__.startswith("playwright")
