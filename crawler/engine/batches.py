"""Scrapy's request and response, as envelopes for `Request`s and their `Response`s.

A trip through Scrapy's engine costs as much as reading a small page, so the requests that the
throttle lets go at the same moment share one. On a slow site a batch holds a single request.
"""

import asyncio
from collections.abc import Sequence

import scrapy.http

from crawler.fetch.messages import Request, Response

Transfers = dict[asyncio.Future[Response], str]
"""The URL of each response that is on its way."""


class BatchRequest(scrapy.http.Request):
    def __init__(self, requests: Sequence[Request], transfers: Transfers | None = None) -> None:
        self.requests, self.transfers = requests, transfers or {}
        url = requests[0].url if requests else next(iter(self.transfers.values()))
        super().__init__(url, meta={"verbatim_url": True}, dont_filter=True)


class BatchResponse(scrapy.http.Response):
    """A failure is a response too, so it takes the same path."""

    def __init__(
        self, request: BatchRequest, responses: dict[str, Response], late: Transfers
    ) -> None:
        super().__init__(request.url, request=request)
        self.responses = responses
        self.rest = BatchRequest((), late) if late else None
        """To be sent through the engine for the responses that were slower than these."""
