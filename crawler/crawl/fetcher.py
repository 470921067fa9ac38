"""Requests outside the frontier: the start URL, robots.txt, sitemaps and probes."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from scrapy.core.engine import ExecutionEngine

from crawler.engine.batches import BatchRequest
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.redirects import follow_redirects
from crawler.fetch.retries import describe, is_failure, wait_before_retry
from crawler.fetch.throttle import Throttle
from crawler.urls.site import origin_of

logger = logging.getLogger(__name__)

# Another try would give the same, or would only make the user wait.
_FINAL = (
    TransportError.DNS,
    TransportError.CERTIFICATE,
    TransportError.TLS,
    TransportError.RENEGOTIATION,
    TransportError.MALFORMED,
    TransportError.PRIVATE,
    TransportError.PROXY,
    TransportError.TIMEOUT,
)


class Fetcher:
    def __init__(self, engine: ExecutionEngine, throttle: Throttle) -> None:
        self._engine, self._throttle = engine, throttle
        self.trusted_origins: set[str] = set()
        """Where the user's headers and password may go."""

    def is_trusted(self, url: str) -> bool:
        return origin_of(url) in self.trusted_origins

    async def once(self, request: Request) -> Response:
        request.trusted = self.is_trusted(request.url)
        await self._throttle.take_turn()
        batch: Any = await self._engine.download_async(BatchRequest([request]))
        response: Response = batch.responses[request.url]
        return response

    async def fetch(self, request: Request, patient: bool = True) -> Response:
        """With retries. Only a `patient` caller waits for a host that takes no connection."""
        tries = 0
        while is_failure(response := await self.once(request)):
            wait = wait_before_retry(response, tries)
            if (
                wait is None
                or response.transport_error in _FINAL
                or (response.transport_error and not patient)
            ):
                break
            # Where the request before this one failed for good, so will this.
            if self._throttle.is_out_of_patience or self._throttle.failures_in_a_row - tries > 4:
                break
            logger.debug("Retrying %s in %.1f s: %s", request.url, wait, describe(response))
            await asyncio.sleep(wait)
            tries += 1
        return response

    async def follow(
        self, url: str, request_for: Callable[[str], Request | None]
    ) -> tuple[str, Response]:
        return await follow_redirects(url, request_for, self.fetch)
