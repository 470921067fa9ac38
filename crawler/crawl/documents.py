"""Fetching robots.txt and sitemaps, conditionally."""

import time
from collections.abc import Callable

from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.retries import REDIRECTS
from crawler.fetch.transport_errors import explain
from crawler.fetch.validators import validators_of
from crawler.i18n import _
from crawler.page.times import header_time
from crawler.store import documents
from crawler.store.database import Database
from crawler.urls.site import port_of, same_domain

_ROBOTS_KEPT = 512 << 10


class UnreachableError(SitecombError):
    def __init__(self, response: Response, url: str) -> None:
        super().__init__(explain(response, url))
        self.transport_error = response.transport_error


def may_redirect(url: str, target: str) -> bool:
    """Whether the start URL or robots.txt may lead there: within the domain, on the same port."""
    has_credentials = "@" in target.split("/", 3)[2]
    changes_scheme = url.partition(":")[0] != target.partition(":")[0]
    same_port = port_of(url) == port_of(target) or changes_scheme
    return same_domain(url, target) and same_port and not has_credentials


async def fetch_document(
    fetcher: Fetcher,
    stored: documents.Document | None,
    url: str,
    may_request: Callable[[str], bool],
    patient: bool = True,
) -> Response:
    etag, last_modified = (stored.etag, stored.last_modified) if stored else (None, None)

    def request_for(address: str) -> Request | None:
        return (
            Request(address, etag, last_modified, document=True) if may_request(address) else None
        )

    return (await fetcher.follow(url, request_for, patient))[1]


def keep_document(db: Database, url: str, response: Response, body: bytes) -> int:
    etag, last_modified = validators_of(response, header_time(response.headers, time.time()))
    return documents.put(db, url, etag, last_modified, body)


async def fetch_robots(fetcher: Fetcher, db: Database, origin: str, patient: bool = True) -> bytes:
    """The robots.txt in force. One that fails is never taken for permission."""
    url = origin + "/robots.txt"
    stored = documents.get(db, url)
    response = await fetch_document(fetcher, stored, url, lambda to: may_redirect(url, to), patient)
    if response.transport_error and response.transport_error is not TransportError.TOO_LARGE:
        raise UnreachableError(response, url)
    if response.transport_error or response.status == 429 or response.status >= 500:
        message = _(
            "{url} cannot be read ({status}), so it is unknown what may be crawled. "
            "Make robots.txt answer 200 or 404, and try again."
        )
        raise SitecombError(
            message.format(url=url, status=response.transport_error or response.status)
        )
    if stored and response.status in (304, 403, *REDIRECTS):
        return stored.body
    if _is_a_page(response):  # It holds no rules, and is no good copy either.
        return b""
    if response.status == 200:
        keep_document(db, url, response, response.body[:_ROBOTS_KEPT])
        return response.body[:_ROBOTS_KEPT]
    documents.delete(db, url)
    return b""


def _is_a_page(response: Response) -> bool:
    body = response.body[:_ROBOTS_KEPT].lower()
    return response.status == 200 and body.lstrip().startswith(b"<") and b"user-agent:" not in body
