"""One blocking request, for the commands that need no crawl."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING

import pycurl
from can_ada import URL, parse

from crawler.fetch.messages import Ask, Reply
from crawler.fetch.network import Network
from crawler.fetch.transfer import Session, Transfer, header_lines

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

_MOST_REDIRECTS = 10


def fetch_once(
    url: str,
    *,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = 30,
    follow: bool = False,
    options: CrawlOptions | None = None,
) -> Reply:
    """GET `url`, or POST `body` to it. The reply keeps its body whatever the type.

    `follow` takes a GET through redirects within the host, `www.` and scheme aside. With `options`
    the site's network options apply, its headers and password too.
    """
    session = Session(Network.of(options) if options else Network(), timeout)
    lines = header_lines((headers or {}).items())
    trusted = True
    with closing(Transfer(session)) as transfer:
        if body is not None:
            transfer.curl.setopt(pycurl.POSTFIELDS, body)
            lines.append(b"Expect:")
        for _hop in range(_MOST_REDIRECTS + 1):
            transfer.prepare(Ask(url, trusted=trusted, document=True), lines)
            try:
                transfer.curl.perform()
            except pycurl.error as error:
                reply = transfer.finish(*error.args)
            else:
                reply = transfer.finish()
            target = _redirect_within_host(url, reply) if follow and body is None else None
            if target is None:
                break
            # What was meant for an encrypted connection must not travel in clear.
            trusted = trusted and not (url.startswith("https:") and target.startswith("http:"))
            url = target
    return reply


def _redirect_within_host(url: str, reply: Reply) -> str | None:
    from urllib.parse import quote

    if reply.status not in (301, 302, 303, 307, 308) or "location" not in reply.headers:
        return None
    location = reply.headers["location"].partition("\n")[0].encode("latin-1")
    try:
        here = parse(url)
        there = here + quote(location, safe=bytes(range(32, 127)))
    except ValueError:
        return None
    if there.protocol not in ("http:", "https:") or there.username or _host(there) != _host(here):
        return None
    return there.href.partition("#")[0]


def _host(url: URL) -> str:
    return url.host.removeprefix("www.")
