"""Recognises the not-found view of an app that lives in one folder of a site."""

import asyncio
import re
from collections.abc import Awaitable, Callable

from crawler.crawl.job import Job
from crawler.crawl.probe import Soft404Probe, made_up_name
from crawler.fetch.messages import Request, Response
from crawler.fetch.pages import page_of
from crawler.fetch.redirects import follow_redirects
from crawler.fetch.retries import is_transient
from crawler.page.soft_404 import Soft404
from crawler.urls.site import origin_of, target_of


class NotFoundViews:
    """The crawl's own probe is at the root, where --render-only may keep it from the app."""

    def __init__(self, job: Job, probe: Callable[[Request], Awaitable[Response]]) -> None:
        self._job, self._probe = job, probe
        self._name = made_up_name()
        self._views: dict[str, Soft404 | None] = {}
        self._turn = asyncio.Lock()

    async def matches(self, url: str, response: Response) -> bool:
        folder = self._app_folder(url)
        if folder is None or url == folder:
            return False
        async with self._turn:
            if folder not in self._views:
                await self._learn(folder)
        view = self._views.get(folder)
        page = view and page_of(response, url)
        return bool(view and page and view.matches(page, url))

    def _app_folder(self, url: str) -> str | None:
        """The outermost folder in which any address would be rendered."""
        origin, path = origin_of(url), target_of(url).partition("?")[0]
        folders = (origin + path[: slash.end()] for slash in re.finditer("/", path))
        folder = next((each for each in folders if self._may_request(each + self._name)), None)
        return None if folder in (origin + "/", origin + self._job.plan.folder) else folder

    def _may_request(self, url: str) -> bool:
        url_filter = self._job.url_filter
        return url_filter.rules.renders(url) and not url_filter.refusal(url)

    async def _learn(self, folder: str) -> None:
        has_failed = False

        async def follow(
            url: str, request_for: Callable[[str], Request | None]
        ) -> tuple[str, Response]:
            nonlocal has_failed
            url, response = await follow_redirects(url, request_for, self._send)
            has_failed |= bool(response.transport_error) or is_transient(response.status)
            return url, response

        probe = Soft404Probe(self._job.plan, self._job.url_filter, follow)
        view = await probe.run(folder, None, None, False)
        if view or not has_failed:  # Otherwise the next page tries again.
            self._views[folder] = view

    async def _send(self, request: Request) -> Response:
        request.trusted = self._job.fetcher.is_trusted(request.url)
        return await self._probe(request)
