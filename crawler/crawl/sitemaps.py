"""The site's own sitemaps and feeds, as a source of pages that nothing links to, and of dates."""

import hashlib
import logging
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.clock import DAY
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
from crawler.lists.sitemap import FeedItem, SitemapItem, read_sitemap
from crawler.page.times import parse_time
from crawler.reasons import Reason
from crawler.site.sitemap_dates import believable
from crawler.store import documents, frontier, metadata, pages, warnings
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.warnings import WarningKind
from crawler.store.workers import DismissedError, WorkerSession
from crawler.urls.resolve import resolve
from crawler.urls.site import origin_of, same_host, target_of

logger = logging.getLogger(__name__)

_USUAL_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")
_USUAL_FEEDS = ("feed", "rss.xml", "atom.xml", "feed.xml")
_FEEDS_GUESSED_EVERY = 7 * DAY
_MOST_FEEDS = 3
_MOST_FILES = 5000
_MOST_PARTS_IN_A_QUICK_RUN = 12
_DEEPEST_INDEX = 3
_NUMBER = re.compile(r"[0-9]{1,9}")


class _SiteFile(NamedTuple):
    url: str
    is_expected: bool = False
    """The site names it as a sitemap, so the owner is told if it cannot be read."""
    is_feed: bool = False
    index_lastmod: str | None = None
    depth: int = 0


class SitemapReader:
    def __init__(
        self,
        db: Database,
        session: WorkerSession,
        url_filter: UrlFilter,
        fetcher: Fetcher,
        throttle: Throttle,
        quick: bool = False,
    ) -> None:
        self._db, self._session, self._url_filter = db, session, url_filter
        self._fetcher, self._throttle, self._quick = fetcher, throttle, quick
        self._ours = set(metadata.get(db, "published_digests") or ())
        self._origin = ""
        self._seen: set[str] = set()

    async def read(
        self,
        root: str,
        announced: Iterable[str],
        implied: Iterable[str],
        feeds: Iterable[str] = (),
    ) -> None:
        """Read one host's sitemaps and feeds. One on another host is not requested.

        `feeds` are those that the start page names; without any, those of earlier runs are read.
        A quick run guesses no address, and reads only those parts of an index that may be new.
        """
        db = self._db
        self._origin, self._seen = origin_of(root), set()
        known = documents.on_origin(db, self._origin)
        guessed = [root + name for name in _USUAL_SITEMAPS]
        sources = [
            *(_SiteFile(url, is_expected=True) for url in self._on_this_host(announced, root)),
            *(_SiteFile(url) for url in guessed if url in known or not self._quick),
            *(_SiteFile(url) for url in self._on_this_host(implied, root)),
        ]
        named = [url for url in self._on_this_host(feeds, root) if "comment" not in url]
        known_feeds = [url for url, is_feed in known.items() if is_feed]
        sources += [_SiteFile(url, is_feed=True) for url in (named or known_feeds)[:_MOST_FEEDS]]
        if not await self._read_all(sources) or self._quick:
            return
        if not named and not known_feeds:
            await self._guess_feed(root)
        documents.keep_only(db, self._origin, {*self._seen, self._origin + "/robots.txt"})

    async def _read_all(self, sources: list[_SiteFile]) -> bool:
        """False if it gave up on a site that is failing."""
        waiting = deque(sources)
        while waiting and len(self._seen) < _MOST_FILES:
            if self._throttle.is_out_of_patience and self._throttle.failures_in_a_row > 1:
                return False
            source = waiting.popleft()
            if source.url not in self._seen and source.depth <= _DEEPEST_INDEX:
                self._seen.add(source.url)
                parts = _parts_of(await self._read(source), source)
                waiting.extend(self._worth_a_quick_look(parts) if self._quick else parts)
        return True

    async def _guess_feed(self, root: str) -> None:
        name, now = f"feeds_guessed_at {self._origin}", int(time.time())
        if 0 <= now - (metadata.get(self._db, name) or 0) < _FEEDS_GUESSED_EVERY:
            return
        for url in (root + usual for usual in _USUAL_FEEDS):
            if not await self._read_all([_SiteFile(url, is_feed=True)]):
                return
            if documents.get(self._db, url):
                break
        self._session.commit(lambda: metadata.put(self._db, name, now))

    def _worth_a_quick_look(self, parts: list[_SiteFile]) -> list[_SiteFile]:
        """Parts whose lastmod moved. Of numbered ones with none, news is in the first or last."""
        last_read = documents.index_lastmods(self._db)
        moved, series = [], defaultdict(list)
        for part in parts:
            if part.url not in last_read or part.index_lastmod != last_read[part.url]:
                moved.append(part)
            elif not part.index_lastmod:
                series[_NUMBER.sub("", part.url)].append(part)
        ends = [end(each, key=_numbers_of) for end in (max, min) for each in series.values()]
        moved.sort(key=lambda part: (part.url not in last_read, _numbers_of(part)), reverse=True)
        return list(dict.fromkeys(moved + ends))[:_MOST_PARTS_IN_A_QUICK_RUN]

    def _on_this_host(self, hrefs: Iterable[str], base: str) -> list[str]:
        urls = filter(None, (resolve(href, base) for href in hrefs))
        return [self._origin + target_of(url) for url in urls if same_host(url, self._origin)]

    def _may_request(self, url: str, is_feed: bool) -> bool:
        url_filter = self._url_filter
        if origin_of(url) != self._origin or url_filter.refusal_by_robots(url, url_filter.robot):
            return False
        refusal = url_filter.rules.refusal(url) if is_feed else None
        return not refusal or refusal.reason is not Reason.EXCLUDED

    async def _read(self, source: _SiteFile) -> bytes:
        """Take in the pages of one file, and return the sitemaps that it names, as stored."""
        db, url = self._db, source.url
        stored = documents.get(db, url)
        response = await fetch_document(
            self._fetcher, stored, url, lambda address: self._may_request(address, source.is_feed)
        )
        problem = describe(response)
        if response.status == 200 and not response.transport_error:
            try:
                return self._session.commit(lambda: self._take_in(source, response, stored))
            except DismissedError:
                raise
            except SitecombError as error:
                problem = str(error)
        if source.is_expected and response.status not in (0, 304):
            message = _("The site's own sitemap {url} cannot be read: {problem}")
            warnings.add(db, WarningKind.WARNING, [message.format(url=url, problem=problem)])
        if stored and response.status == 304:
            documents.note_read(db, stored.id, stored.digest, source.is_feed, source.index_lastmod)
        if stored and (response.status == 304 or is_failure(response)):
            return stored.body
        documents.delete(db, url)
        return b""

    def _take_in(
        self, source: _SiteFile, response: Response, stored: documents.Document | None
    ) -> bytes:
        db, digest = self._db, hashlib.sha256(response.body).hexdigest()
        id = keep_document(db, source.url, response, b"")
        if stored and stored.digest == digest:
            parts = stored.body
        else:
            data = unpack(response.body)
            documents.disown_pages(db, id)
            # What sitecomb wrote would only keep its own old pages alive.
            is_own = is_ours(data[:500]) or digest in self._ours
            parts = self._take_in_items(id, source, () if is_own else read_sitemap(data))
        keep_document(db, source.url, response, parts)
        documents.note_read(db, id, digest, source.is_feed, source.index_lastmod)
        return parts

    def _take_in_items(self, id: int, source: _SiteFile, items: Iterable[SitemapItem]) -> bytes:
        db, now = self._db, time.time()
        parts: list[str] = []
        times: dict[int, int] = {}
        is_feed = False
        for batch in chunks(items):
            dates: dict[str, int | None] = {}
            for item in batch:
                is_feed = isinstance(item, FeedItem)
                if item.is_sitemap:
                    named = self._on_this_host([item.loc], source.url)
                    parts += (f"{url}\t{_settled(item.lastmod, now)}" for url in named)
                elif url := self._page_of(item, source.url):
                    # An entry for a part of a page, such as a comment, does not date the page.
                    stated = item.lastmod if "#" not in item.loc else None
                    dates[url] = dates.get(url) or (parse_time(stated) if stated else None)
            ids = pages.find(db, dates)
            new = pages.add(db, {url: 0 for url in dates if url not in ids})
            frontier.add(db, new.values(), Rank.of_finds(self._quick))
            ids |= new
            documents.own_pages(db, id, list(ids.values()), source.is_feed)
            times |= {ids[url]: date for url, date in dates.items() if date}
        believed = believable(times, now, is_feed)
        documents.date_pages(db, believed, is_feed)
        logger.debug("Believing %d of %d dates in %s", len(believed), len(times), source.url)
        return "\n".join(parts[:_MOST_FILES]).encode()

    def _page_of(self, item: SitemapItem, base: str) -> str | None:
        url = resolve(item.loc, base)
        return url and self._url_filter.rules.normalise(url)


def _parts_of(stored: bytes, index: _SiteFile) -> list[_SiteFile]:
    lines = (line.partition("\t") for line in stored.decode().splitlines())
    return [
        _SiteFile(url, is_expected=True, index_lastmod=lastmod or None, depth=index.depth + 1)
        for url, _tab, lastmod in lines
    ]


def _settled(lastmod: str | None, now: float) -> str:
    """An index's lastmod, unless it is a recent day: that does not move with a second change."""
    stated = parse_time(lastmod) if lastmod else None
    if not lastmod or stated is None or (":" not in lastmod and now - stated < 2 * DAY):
        return ""
    return str(stated)


def _numbers_of(part: _SiteFile) -> list[int]:
    return [int(number) for number in _NUMBER.findall(target_of(part.url))]
