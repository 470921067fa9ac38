"""One blocking request, for the commands that need no crawl."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import pycurl

from crawler.fetch.messages import Request, Response
from crawler.fetch.network import Network
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.retries import describe
from crawler.fetch.session import Session, header_lines
from crawler.fetch.transfer import Transfer
from crawler.urls.resolve import absolute
from crawler.urls.site import same_host

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

logger = logging.getLogger(__name__)


def fetch_once(
    url: str,
    *,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 30,
    follow: bool = False,
    options: CrawlOptions | None = None,
) -> Response:
    """GET `url`, or POST `body` to it. The response keeps its body whatever the type.

    `follow` takes a GET through redirects within the host, `www.` and scheme aside. With `options`
    the site's network options apply, its headers and password too.
    """
    session = Session(Network.of(options) if options else Network(), timeout)
    lines = header_lines((headers or {}).items())
    request = Request(absolute(url) or url, trusted=True, document=True)

    def may_follow(target: str) -> bool:
        return follow and body is None and same_host(request.url, target)

    with closing(Transfer(session)) as transfer, closing(pycurl.CurlMulti()) as multi:
        if body is not None:
            transfer.post(body)
            lines.append(b"Expect:")
        chain = RedirectChain(request.url)
        for address in chain:
            # What was meant for an encrypted connection must not travel in clear.
            request.trusted &= not (
                request.url.startswith("https:") and address.startswith("http:")
            )
            request.url = address
            transfer.prepare(request, lines)
            response = _perform(multi, transfer)
            method = "GET" if body is None else "POST"
            # Without the query, in which a search engine takes its token.
            logger.debug("%s %s: %s", method, address.partition("?")[0], describe(response))
            chain.follow(response, may_follow)
    return response


def _perform(multi: pycurl.CurlMulti, transfer: Transfer) -> Response:
    """In short waits, because `Curl.perform` would put off Ctrl-C until the timeout."""
    multi.add_handle(transfer.curl)
    while multi.perform()[1]:
        multi.select(min(abs(multi.timeout()), 200) / 1000)
    _queued, _succeeded, failed = multi.info_read()
    multi.remove_handle(transfer.curl)
    if not failed:
        return transfer.finish()
    response = transfer.finish(*failed[0][1:])
    return _perform(multi, transfer) if transfer.falls_back(response) else response
