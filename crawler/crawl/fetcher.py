"""Requests outside the frontier: the start URL, robots.txt, sitemaps and probes."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from scrapy.core.engine import ExecutionEngine

from crawler.errors import SitecombError
from crawler.fetch.carriers import SiteRequest
from crawler.fetch.messages import Ask, Fault, Reply
from crawler.fetch.pacing import Pacer
from crawler.fetch.retries import MOST_REDIRECTS, is_failure, redirect_target, wait_before_retry
from crawler.i18n import _
from crawler.urls.site import origin_of

# Asking again would give the same, or would only make the user wait.
_FINAL = (Fault.DNS, Fault.CERTIFICATE, Fault.TLS, Fault.PROXY, Fault.TIMEOUT)


class Fetcher:
    def __init__(self, engine: ExecutionEngine, pacer: Pacer) -> None:
        self._engine, self._pacer = engine, pacer
        self.trusted_origins: set[str] = set()
        """Where the user's headers and password may go."""

    def is_trusted(self, url: str) -> bool:
        return origin_of(url) in self.trusted_origins

    async def once(self, ask: Ask) -> Reply:
        if self._pacer.is_sent_away:
            pause = self._pacer.paused_until - time.time()
            message = _("The site asks to be left alone for {minutes} minutes. Try again then.")
            raise SitecombError(message.format(minutes=round(pause / 60)))
        ask.trusted = self.is_trusted(ask.url)
        await self._pacer.take_turn()
        response: Any = await self._engine.download_async(SiteRequest([ask]))
        reply: Reply = response.replies[ask.url]
        return reply

    async def fetch(self, ask: Ask, patient: bool = True) -> Reply:
        """With retries. Only a `patient` caller waits for a host that takes no connection."""
        tries = 0
        while is_failure(reply := await self.once(ask)):
            wait = wait_before_retry(reply, tries)
            if wait is None or reply.fault in _FINAL or (reply.fault and not patient):
                break
            # Where the request before this one failed for good, so will this.
            if self._pacer.is_out_of_patience or self._pacer.failures_in_a_row - tries > 4:
                break
            await asyncio.sleep(wait)
            tries += 1
        return reply

    async def follow(
        self, url: str, ask_for: Callable[[str], Ask | None], patient: bool = True
    ) -> tuple[str, Reply]:
        """The end of a chain of redirects, or its last hop before one that `ask_for` refuses."""
        ask, reply = ask_for(url), Reply()
        for _hop in range(MOST_REDIRECTS + 1):
            if ask is None:
                break
            url, reply = ask.url, await self.fetch(ask, patient)
            target = redirect_target(reply, url)
            ask = ask_for(target) if target else None
        return url, reply
