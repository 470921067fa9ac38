"""Recognises the not-found view of an app that lives in one folder of a site."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Callable

from crawler.crawl.job import Job
from crawler.fetch.messages import Ask, Reply
from crawler.fetch.retries import MOST_REDIRECTS, is_failure, redirect_target
from crawler.page.missing import missing_signature, says_missing
from crawler.urls.site import origin_of, target_of


class NotFoundViews:
    """The crawl's own probe is at the root, where --render-only may keep it from the app."""

    def __init__(self, job: Job, probe: Callable[[Ask], Awaitable[Reply]]) -> None:
        self._job, self._probe = job, probe
        self._name = f"sitecomb-{secrets.token_hex(8)}"
        self._signatures: dict[str, int | None] = {}
        self._turn = asyncio.Lock()

    async def matches(self, url: str, reply: Reply) -> bool:
        folder = self._app_folder(url)
        if folder is None or url == folder:
            return False
        async with self._turn:
            if folder not in self._signatures:
                await self._learn(folder)
        signature = self._signatures.get(folder)
        return signature is not None and signature == missing_signature(
            reply.body, url, reply.headers
        )

    def _app_folder(self, url: str) -> str | None:
        """The outermost folder in which any address would be rendered."""
        origin, path = origin_of(url), target_of(url).partition("?")[0]
        folders = (origin + path[: slash.end()] for slash in re.finditer("/", path))
        folder = next((each for each in folders if self._may_ask(each + self._name)), None)
        return None if folder in (origin + "/", origin + self._job.plan.folder) else folder

    def _may_ask(self, url: str) -> bool:
        gate = self._job.gate
        return gate.rules.renders(url) and not gate.refusal(url)

    async def _learn(self, folder: str) -> None:
        url = address = folder + self._name
        for _hop in range(MOST_REDIRECTS):
            reply = await self._probe(Ask(url, trusted=self._job.fetcher.is_trusted(url)))
            target = redirect_target(reply, url)
            if not (target and target.startswith(folder) and self._may_ask(target)):
                break
            url = target
        if is_failure(reply):  # The next page asks again.
            return
        is_view = reply.status == 200 and reply.rendered
        if is_view and (url == address or says_missing(reply.body)):
            self._signatures[folder] = missing_signature(reply.body, url, reply.headers)
        else:
            self._signatures[folder] = None
