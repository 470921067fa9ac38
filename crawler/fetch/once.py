"""One blocking request, for the commands that need no crawl."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import pycurl

from crawler.fetch.messages import Request, Response
from crawler.fetch.network import Network
from crawler.fetch.retries import MOST_REDIRECTS, redirect_target
from crawler.fetch.session import Session, header_lines
from crawler.fetch.transfer import Transfer
from crawler.urls.resolve import absolute
from crawler.urls.site import same_host

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions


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
    with closing(Transfer(session)) as transfer, closing(pycurl.CurlMulti()) as multi:
        if body is not None:
            transfer.curl.setopt(pycurl.POSTFIELDS, body)
            lines.append(b"Expect:")
        for _hop in range(MOST_REDIRECTS + 1):
            transfer.prepare(request, lines)
            response = _perform(multi, transfer)
            target = (
                _redirect_within_host(request.url, response) if follow and body is None else None
            )
            if target is None:
                break
            # What was meant for an encrypted connection must not travel in clear.
            request.trusted &= not (request.url.startswith("https:") and target.startswith("http:"))
            request.url = target
    return response


def _perform(multi: pycurl.CurlMulti, transfer: Transfer) -> Response:
    """In short waits, because `Curl.perform` would put off Ctrl-C until the timeout."""
    multi.add_handle(transfer.curl)
    while multi.perform()[1]:
        multi.select(min(abs(multi.timeout()), 200) / 1000)
    _queued, _succeeded, failed = multi.info_read()
    multi.remove_handle(transfer.curl)
    return transfer.finish(*failed[0][1:]) if failed else transfer.finish()


def _redirect_within_host(url: str, response: Response) -> str | None:
    target = redirect_target(response, url)
    return target if target and same_host(url, target) else None
