"""The site's own sitemaps, as a source of pages that nothing links to."""

import hashlib
from collections import deque
from collections.abc import Iterable

from crawler.chunks import chunks
from crawler.crawl.documents import fetch_document, keep_document
from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.exporters.markup import is_ours
from crawler.fetch.messages import Reply
from crawler.fetch.pacing import Pacer
from crawler.fetch.retries import describe, is_failure
from crawler.i18n import _
from crawler.judge.gate import Gate
from crawler.lists.document import unpack
from crawler.lists.sitemap import read_sitemap
from crawler.store import documents, facts, frontier, pages, remarks
from crawler.store.database import Database
from crawler.store.remarks import Remark
from crawler.store.workers import DismissedError, Seat
from crawler.urls.resolve import resolve
from crawler.urls.site import origin_of, same_host, target_of

_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt")
_MOST_FILES = 5000
_DEEPEST_INDEX = 3


class SitemapReader:
    def __init__(
        self, db: Database, seat: Seat, gate: Gate, fetcher: Fetcher, pacer: Pacer
    ) -> None:
        self._db, self._gate, self._fetcher, self._pacer = db, gate, fetcher, pacer
        self._seat = seat
        self._ours = set(facts.get(db, "published_digests") or ())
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
            if self._pacer.is_out_of_patience and self._pacer.failures_in_a_row > 1:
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

    def _may_ask(self, url: str) -> bool:
        gate = self._gate
        return origin_of(url) == self._origin and not gate.refusal_by_robots(url, gate.robot)

    async def _read(self, url: str, expected: bool) -> list[str]:
        """Take in the pages of one sitemap, and return the sitemaps that it names."""
        stored = documents.get(self._db, url)
        reply = await fetch_document(self._fetcher, stored, url, self._may_ask)
        problem = describe(reply)
        if reply.status == 200 and not reply.fault:
            try:
                return self._seat.commit(lambda: self._take_in(url, reply))
            except DismissedError:
                raise
            except SitecombError as error:
                problem = str(error)
        if expected and reply.status not in (0, 304):
            message = _("The site's own sitemap {url} cannot be read: {problem}")
            remarks.add(self._db, Remark.WARNING, [message.format(url=url, problem=problem)])
        if stored and (reply.status == 304 or is_failure(reply)):
            return stored.body.decode().split()
        documents.delete(self._db, url)
        return []

    def _take_in(self, url: str, reply: Reply) -> list[str]:
        db, data = self._db, unpack(reply.body)
        # What sitecomb wrote would only keep its own old pages alive.
        is_own = is_ours(data[:500]) or hashlib.sha256(reply.body).hexdigest() in self._ours
        children: list[str] = []
        id = keep_document(db, url, reply, b"")
        documents.disown_pages(db, id)
        for items in chunks(() if is_own else read_sitemap(data)):
            children += self._on_this_host((i.loc for i in items if i.is_sitemap), url)
            resolved = (resolve(item.loc, url) for item in items if not item.is_sitemap)
            adopted = (self._gate.rules.adopt(found) for found in resolved if found)
            known, new = pages.ensure(db, dict.fromkeys(filter(None, adopted)))
            documents.own_pages(db, id, known + new)
            frontier.add(db, new, frontier.Rank.NEW)
        keep_document(db, url, reply, "\n".join(children[:_MOST_FILES]).encode())
        return children
