"""Recognises the not-found view of an app that lives in one folder of a site."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Callable

from crawler.crawl.job import Job
from crawler.fetch.messages import Request, Response
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.retries import is_failure
from crawler.page.missing import says_missing, soft_404_signature
from crawler.urls.site import origin_of, target_of


class NotFoundViews:
    """The crawl's own probe is at the root, where --render-only may keep it from the app."""

    def __init__(self, job: Job, probe: Callable[[Request], Awaitable[Response]]) -> None:
        self._job, self._probe = job, probe
        self._name = f"sitecomb-{secrets.token_hex(8)}"
        self._signatures: dict[str, int | None] = {}
        self._turn = asyncio.Lock()

    async def matches(self, url: str, response: Response) -> bool:
        folder = self._app_folder(url)
        if folder is None or url == folder:
            return False
        async with self._turn:
            if folder not in self._signatures:
                await self._learn(folder)
        signature = self._signatures.get(folder)
        return signature is not None and signature == soft_404_signature(
            response.body, url, response.headers
        )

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
        chain = RedirectChain(address := folder + self._name)
        for url in chain:
            response = await self._probe(Request(url, trusted=self._job.fetcher.is_trusted(url)))
            chain.follow(response, lambda to: to.startswith(folder) and self._may_request(to))
        if is_failure(response):  # The next page tries again.
            return
        is_view = response.status == 200 and response.rendered
        if is_view and (url == address or says_missing(response.body)):
            self._signatures[folder] = soft_404_signature(response.body, url, response.headers)
        else:
            self._signatures[folder] = None
