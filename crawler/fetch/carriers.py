"""Scrapy's request and response, as envelopes for `Ask`s and their `Reply`s.

A trip through Scrapy's engine costs as much as reading a small page, so the asks that the pacer
lets go at the same moment share one. On a slow site that is a single ask.
"""

import asyncio
from collections.abc import Sequence

from scrapy import Request
from scrapy.http import Response

from crawler.fetch.messages import Ask, Reply

Transfers = dict[asyncio.Future[Reply], str]
"""The URL of each reply that is on its way."""


class SiteRequest(Request):
    def __init__(self, asks: Sequence[Ask], transfers: Transfers | None = None) -> None:
        self.asks, self.transfers = asks, transfers or {}
        url = asks[0].url if asks else next(iter(self.transfers.values()))
        super().__init__(url, meta={"verbatim_url": True}, dont_filter=True)


class SiteResponse(Response):
    """A failure is a reply too, so it takes the same path."""

    def __init__(self, request: SiteRequest, replies: dict[str, Reply], late: Transfers) -> None:
        super().__init__(request.url, request=request)
        self.replies = replies
        self.rest = SiteRequest((), late) if late else None
        """To be sent through the engine for the replies that were slower than these."""
