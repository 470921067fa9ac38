"""Fetching robots.txt and sitemaps, conditionally."""

import time
from collections.abc import Callable

from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.fetch.faults import explain
from crawler.fetch.messages import Ask, Fault, Reply
from crawler.fetch.retries import REDIRECTS
from crawler.fetch.validators import validators_of
from crawler.i18n import _
from crawler.page.times import header_time
from crawler.store import documents
from crawler.store.database import Database
from crawler.urls.site import port_of, same_domain

_ROBOTS_KEPT = 512 << 10


class UnreachableError(SitecombError):
    def __init__(self, reply: Reply, url: str) -> None:
        super().__init__(explain(reply, url))
        self.fault = reply.fault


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
    may_ask: Callable[[str], bool],
    patient: bool = True,
) -> Reply:
    etag, last_modified = (stored.etag, stored.last_modified) if stored else (None, None)

    def ask_for(address: str) -> Ask | None:
        return Ask(address, etag, last_modified, document=True) if may_ask(address) else None

    return (await fetcher.follow(url, ask_for, patient))[1]


def keep_document(db: Database, url: str, reply: Reply, body: bytes) -> int:
    etag, last_modified = validators_of(reply, header_time(reply.headers, time.time()))
    return documents.put(db, url, etag, last_modified, body)


async def fetch_robots(fetcher: Fetcher, db: Database, origin: str, patient: bool = True) -> bytes:
    """The robots.txt in force. One that fails is never taken for permission."""
    url = origin + "/robots.txt"
    stored = documents.get(db, url)
    reply = await fetch_document(fetcher, stored, url, lambda to: may_redirect(url, to), patient)
    if reply.fault and reply.fault is not Fault.TOO_LARGE:
        raise UnreachableError(reply, url)
    if reply.fault or reply.status == 429 or reply.status >= 500:
        message = _(
            "{url} cannot be read ({status}), so it is unknown what may be crawled. "
            "Make robots.txt answer 200 or 404, and try again."
        )
        raise SitecombError(message.format(url=url, status=reply.fault or reply.status))
    if stored and reply.status in (304, 403, *REDIRECTS):
        return stored.body
    if _is_a_page(reply):  # It holds no rules, and is no good copy either.
        return b""
    if reply.status == 200:
        keep_document(db, url, reply, reply.body[:_ROBOTS_KEPT])
        return reply.body[:_ROBOTS_KEPT]
    documents.delete(db, url)
    return b""


def _is_a_page(reply: Reply) -> bool:
    body = reply.body[:_ROBOTS_KEPT].lower()
    return reply.status == 200 and body.lstrip().startswith(b"<") and b"user-agent:" not in body
