"""Fetching robots.txt and sitemaps, conditionally."""

import logging
import time
from collections.abc import Callable

from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.retries import GONE, describe
from crawler.fetch.robots import is_robots_txt
from crawler.fetch.transport_errors import explain
from crawler.fetch.validators import validators_of
from crawler.i18n import _
from crawler.page.times import header_time
from crawler.store import documents, warnings
from crawler.store.database import Database
from crawler.store.warnings import WarningKind
from crawler.urls.site import origin_of, port_of, same_domain

logger = logging.getLogger(__name__)

_ROBOTS_KEPT = 512 << 10


class UnreachableError(SitecombError):
    def __init__(self, response: Response, url: str) -> None:
        super().__init__(explain(response, url))
        self.transport_error = response.transport_error


def may_redirect(url: str, target: str) -> bool:
    """Whether a site's own address may lead there: within the domain, on the same port."""
    changes_scheme = url.partition(":")[0] != target.partition(":")[0]
    same_port = port_of(url) == port_of(target) or changes_scheme
    return same_domain(url, target) and same_port and "@" not in origin_of(target)


async def fetch_document(
    fetcher: Fetcher,
    stored: documents.Document | None,
    url: str,
    may_request: Callable[[str], bool],
) -> Response:
    etag, last_modified = (stored.etag, stored.last_modified) if stored else (None, None)

    def request_for(address: str) -> Request | None:
        return (
            Request(address, etag, last_modified, document=True) if may_request(address) else None
        )

    return (await fetcher.follow(url, request_for))[1]


def keep_document(db: Database, url: str, response: Response, body: bytes) -> int:
    etag, last_modified = validators_of(response, header_time(response.headers, time.time()))
    return documents.put(db, url, etag, last_modified, body)


async def fetch_robots(fetcher: Fetcher, db: Database, origin: str, patient: bool = True) -> bytes:
    """The robots.txt in force. Neither a failure nor a firewall's page is taken for permission."""
    url = origin + "/robots.txt"
    stored = documents.get(db, url)
    address, response = await _follow_robots(fetcher, stored, url, patient)
    error = response.transport_error
    if error and error not in (TransportError.TOO_LARGE, TransportError.PRIVATE):
        raise UnreachableError(response, address)
    if error is TransportError.TOO_LARGE or response.status == 429 or response.status >= 500:
        message = _(
            "{url} cannot be read ({status}), so it is unknown what may be crawled. "
            "Make robots.txt answer 200 or 404, and try again."
        )
        raise SitecombError(message.format(url=address, status=error or response.status))
    if stored and response.status == 304:
        return stored.body
    # At the end of a redirect to a captcha, say, a 404 or an empty body tells nothing.
    is_at_home = address.partition("?")[0].endswith("/robots.txt")
    if response.status in GONE and is_at_home:
        documents.delete(db, url)
        return b""
    body = response.body[:_ROBOTS_KEPT]
    may_be_empty = is_at_home and not response.is_html
    if response.status == 200 and (is_robots_txt(body) if body.strip() else may_be_empty):
        keep_document(db, url, response, body)
        return body
    logger.debug("%s is no robots.txt: %s", address, describe(response))
    if error:
        warnings.add(db, WarningKind.WARNING, [explain(response, url)])
    if stored:
        message = _(
            "{url} gave something other than a robots.txt ({status}), so its last good copy was "
            "obeyed. Let sitecomb through the firewall, or answer 404 if the file is gone."
        )
        notice = message.format(url=url, status=error or response.status)
        warnings.add(db, WarningKind.WARNING, [notice])
    return stored.body if stored else b""


async def _follow_robots(
    fetcher: Fetcher, stored: documents.Document | None, url: str, patient: bool
) -> tuple[str, Response]:
    """The last URL and its response. Redirects may lead to any host (RFC 9309, 2.3.1.2)."""
    etag, last_modified = (stored.etag, stored.last_modified) if stored else (None, None)
    chain, is_public = RedirectChain(url), False
    for address in chain:
        request = Request(address, etag, last_modified, document=True)
        if origin_of(address) == origin_of(url):
            request.may_follow = _has_no_credentials
        else:
            request.is_foreign, request.public_only = True, is_public
        response = await fetcher.fetch(request, patient)
        is_public |= not response.is_private
        chain.follow(response, _has_no_credentials)
    return chain.url, response


def _has_no_credentials(url: str) -> bool:
    return "@" not in origin_of(url)
