"""Requests a page once more where it matters what its family changes at every request."""

import logging
import time
from collections import Counter
from functools import partial

from crawler.clock import DAY
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.observation import Observation
from crawler.fetch.messages import Request
from crawler.fetch.pages import page_of
from crawler.page.model import Page
from crawler.page.random_links import count_random
from crawler.site.families import family_of
from crawler.site.noise import Noise, main_slot, noisy_slots
from crawler.store import second_looks
from crawler.store.database import Database
from crawler.store.second_looks import SecondLook
from crawler.store.workers import WorkerSession
from crawler.urls.resolve import resolve
from crawler.urls.rules import UrlRules

logger = logging.getLogger(__name__)

_VALID_FOR = 30 * DAY
_MOST_IN_A_RUN = 60
_LONG_CHAIN = 24
_SEVERAL_CHANGED = 3
_MOST_REMEMBERED = 20_000


class SecondLooks:
    def __init__(
        self, db: Database, session: WorkerSession, fetcher: Fetcher, rules: UrlRules, quick: bool
    ) -> None:
        self._rules, self._quick = rules, quick
        self._db, self._session, self._fetcher = db, session, fetcher
        self.noise = Noise(second_looks.every(db))
        self.due: dict[str, tuple[Request, Page]] = {}
        """By family."""
        self._left = _MOST_IN_A_RUN
        self._tried: set[str] = set()
        self._unconfirmed: set[str] = set()
        self._chained: Counter[str] = Counter()
        self._changed: Counter[str] = Counter()
        self._twins: dict[tuple[str, int], int] = {}

    def random_links(self, url: str) -> int:
        return self.noise.random_links(url)

    def consider(self, item: Observation, page: Page) -> None:
        url, answer = item.lease.url, item.answer
        family = family_of(url)
        if not (answer and self._left) or family in self._tried or item.response.rendered:
            return
        look = self.noise.looks.get(family)
        if look and look.looked_at > answer.answered_at - _VALID_FOR:
            self._tried.add(family)
            return
        if len(self._twins) + len(self._chained) + len(self._changed) > _MOST_REMEMBERED:
            self._twins, self._chained, self._changed = {}, Counter(), Counter()
        if self._quick and item.lease.options_hash is not None:
            return  # A quick run has few requests to spend on known pages.
        self._chained[family] += family in map(family_of, item.link_urls[-8:])
        is_wanted = family in self._unconfirmed or self._chained[family] >= _LONG_CHAIN
        # A server that gives validators seldom makes a page anew for each request.
        if "etag" not in item.response.headers and answer.header_time is None:
            self._changed[family] += item.lease.body_hash is not None
            is_wanted |= self._changed[family] >= _SEVERAL_CHANGED
            is_wanted |= self._differs_from_twin(page, answer.fingerprint)
        if is_wanted:
            self._tried.add(family)
            self._left -= 1
            self.due[family] = Request(url, item.response.headers.get("etag")), page

    async def take(self) -> None:
        while self.due:
            family, (request, first) = self.due.popitem()
            second = await self._again(request, first)
            if second is None or (noisy := noisy_slots(first, second)) is None:
                continue
            # One page may have been edited just now, or be the site's "random article".
            if main_slot(first) in noisy and family not in self._unconfirmed:
                self._unconfirmed.add(family)
                self._tried.discard(family)
                continue
            draws = [self._pages_linked(first), self._pages_linked(second)]
            # Two draws of random links are too few to tell how many there are.
            if count_random(draws) and (third := await self._again(request, first)):
                draws.append(self._pages_linked(third))
            look = SecondLook(noisy, count_random(draws), int(time.time()))
            logger.debug("At each request %s changes %d slots", family, len(look.noisy_slots))
            self.noise = Noise(self._session.commit(partial(self._save, family, look)))

    async def _again(self, request: Request, first: Page) -> Page | None:
        url, response = request.url, await self._fetcher.once(request)
        if response.status == 304:
            return first
        return page_of(response, url, selectors=self._rules.selectors(url))

    def _pages_linked(self, page: Page) -> set[str]:
        urls = filter(None, (resolve(href, page.base, page.encoding) for href in set(page.hrefs)))
        own = filter(None, map(self._rules.normalise, urls))
        return {url for url in own if not (self._rules.refusal(url) or self._rules.unlisted(url))}

    def _save(self, family: str, look: SecondLook) -> dict[str, SecondLook]:
        second_looks.put(self._db, family, look)
        return second_looks.every(self._db)

    def _differs_from_twin(self, page: Page, fingerprint: int | None) -> bool:
        """Whether an earlier page had this title and this main text, and yet was not the same."""
        prose = [b for b in page.content.blocks if b.is_prose]
        longest = max(prose, key=lambda block: block.length).exact if prose else 0
        whole = hash((fingerprint, *page.hrefs))
        return self._twins.setdefault((page.title, longest), whole) != whole
