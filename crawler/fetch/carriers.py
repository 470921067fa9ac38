"""Scrapy's request and response, as envelopes for an `Ask` and a `Reply`."""

from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.http import Response

from crawler.fetch.messages import Ask, Reply

# Scrapy would otherwise re-encode the URL, which is slow and changes its spelling.
_VERBATIM = {"verbatim_url": True}
_RENDERED = _VERBATIM | {"download_handler": "render"}


class SiteRequest(Request):
    """Carries an `Ask` through Scrapy's engine with its URL untouched."""

    __slots__ = ("ask",)
    ask: Ask


class SiteResponse(Response):
    """Carries a `Reply` back. A failure is a reply too, so it takes the same path."""

    __slots__ = ("reply",)
    reply: Reply


def make_request(ask: Ask, callback: Callable[..., Any] | None = None) -> SiteRequest:
    # `object.__new__` leaves out the live-reference table, which only the telnet console reads.
    request = object.__new__(SiteRequest)
    meta = _RENDERED if ask.render else _VERBATIM
    Request.__init__(request, ask.url, callback, meta=meta, dont_filter=True)
    request.ask = ask
    return request


def make_response(request: SiteRequest, reply: Reply) -> SiteResponse:
    """The body is there so that Scrapy's back-pressure counts it; the headers are in `reply`."""
    response = object.__new__(SiteResponse)
    Response.__init__(response, request.url, reply.status, None, reply.body, None, request)
    response.reply = reply
    return response
