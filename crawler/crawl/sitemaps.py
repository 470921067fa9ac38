"""The site's own sitemaps, as a source of pages that nothing links to."""

import hashlib
from collections import deque
from collections.abc import Iterable

from crawler.chunks import chunks
from crawler.crawl.documents import fetch_document, keep_document
from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.exporters.markup import is_ours
from crawler.fetch.messages import Response
from crawler.fetch.retries import describe, is_failure
from crawler.fetch.throttle import Throttle
from crawler.i18n import _
from crawler.judge.url_filter import UrlFilter
from crawler.lists.document import unpack
from crawler.lists.sitemap import read_sitemap
from crawler.store import documents, frontier, metadata, pages, warnings
from crawler.store.database import Database
from crawler.store.warnings import WarningKind
from crawler.store.workers import DismissedError, WorkerSession
from crawler.urls.resolve import resolve
from crawler.urls.site import origin_of, same_host, target_of

_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")
_MOST_FILES = 5000
_DEEPEST_INDEX = 3


class SitemapReader:
    def __init__(
        self,
        db: Database,
        session: WorkerSession,
        url_filter: UrlFilter,
        fetcher: Fetcher,
        throttle: Throttle,
    ) -> None:
        self._db, self._url_filter, self._fetcher, self._throttle = (
            db,
            url_filter,
            fetcher,
            throttle,
        )
        self._session = session
        self._ours = set(metadata.get(db, "published_digests") or ())
        self._origin = ""

    async def read(self, root: str, announced: Iterable[str], implied: Iterable[str]) -> None:
        """Read one host's sitemaps. One on another host is not requested."""
        self._origin = origin_of(root)
        named = self._on_this_host(announced, root)
        guessed = [root + name for name in _USUAL_NAMES if root + name not in named]
        guessed += self._on_this_host(implied, root)
        waiting = deque((url, 0) for url in (*named, *guessed))
        seen: set[str] = set()
        while waiting and len(seen) < _MOST_FILES:
            if self._throttle.is_out_of_patience and self._throttle.failures_in_a_row > 1:
                return
            url, depth = waiting.popleft()
            if url not in seen and depth <= _DEEPEST_INDEX:
                seen.add(url)
                children = await self._read(url, expected=url not in guessed)
                waiting.extend((child, depth + 1) for child in children)
        documents.keep_only(self._db, self._origin, {*seen, self._origin + "/robots.txt"})

    def _on_this_host(self, hrefs: Iterable[str], base: str) -> list[str]:
        urls = filter(None, (resolve(href, base) for href in hrefs))
        return [self._origin + target_of(url) for url in urls if same_host(url, self._origin)]

    def _may_request(self, url: str) -> bool:
        url_filter = self._url_filter
        return origin_of(url) == self._origin and not url_filter.refusal_by_robots(
            url, url_filter.robot
        )

    async def _read(self, url: str, expected: bool) -> list[str]:
        """Take in the pages of one sitemap, and return the sitemaps that it names."""
        stored = documents.get(self._db, url)
        response = await fetch_document(self._fetcher, stored, url, self._may_request)
        problem = describe(response)
        if response.status == 200 and not response.transport_error:
            try:
                return self._session.commit(lambda: self._take_in(url, response))
            except DismissedError:
                raise
            except SitecombError as error:
                problem = str(error)
        if expected and response.status not in (0, 304):
            message = _("The site's own sitemap {url} cannot be read: {problem}")
            warnings.add(self._db, WarningKind.WARNING, [message.format(url=url, problem=problem)])
        if stored and (response.status == 304 or is_failure(response)):
            return stored.body.decode().split()
        documents.delete(self._db, url)
        return []

    def _take_in(self, url: str, response: Response) -> list[str]:
        db, data = self._db, unpack(response.body)
        # What sitecomb wrote would only keep its own old pages alive.
        is_own = is_ours(data[:500]) or hashlib.sha256(response.body).hexdigest() in self._ours
        children: list[str] = []
        id = keep_document(db, url, response, b"")
        documents.disown_pages(db, id)
        for items in chunks(() if is_own else read_sitemap(data)):
            children += self._on_this_host((i.loc for i in items if i.is_sitemap), url)
            resolved = (resolve(item.loc, url) for item in items if not item.is_sitemap)
            normalised = (self._url_filter.rules.normalise(found) for found in resolved if found)
            known, new = pages.ensure(db, dict.fromkeys(filter(None, normalised)))
            documents.own_pages(db, id, known + new)
            frontier.add(db, new, frontier.Rank.NEW)
        keep_document(db, url, response, "\n".join(children[:_MOST_FILES]).encode())
        return children
