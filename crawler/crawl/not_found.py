"""Whether a run's 404s are true: each is requested again alone, beside a page that works."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, zip_longest

from crawler.chunks import chunks
from crawler.crawl.job import Job
from crawler.fetch.messages import Request
from crawler.fetch.retries import GONE, is_failure
from crawler.judge.guard import are_too_many
from crawler.site.families import family_of
from crawler.store import dead_links, earlier, guard, runs
from crawler.store.dead_links import Missing
from crawler.urls.site import origin_of

logger = logging.getLogger(__name__)

PAUSE = 1.0
"""Seconds between a doubtful answer and the second request. A restart takes five times as long."""

_RESTART = 5
_PAUSES_FOR_CANARY = (1, 2, 4, 8)
_SEVERAL, _MANY, _VERY_MANY = 3, 10, 100
_LEAST_SAMPLE, _LARGEST_SAMPLE = 12, 200
_TRIES_ON_A_FLAKY_SITE = 4
_MOST_CANARIES_READ = 200_000


def pause_for(doubtful: int) -> float:
    """Several wrong answers at once may come from a backend that is restarting."""
    return PAUSE * (_RESTART if doubtful >= _SEVERAL else 1)


class NotFoundCheck:
    def __init__(self, job: Job, is_late: Callable[[], bool]) -> None:
        self._job, self._is_late = job, is_late
        self._confirmed: set[int] = set()
        self._canaries: dict[tuple[str, str], str] = {}
        self._working: list[str] = []
        self.false: set[str] = set()
        """URLs that have both worked and answered 404 in this run."""
        job.session.commit(partial(dead_links.doubt_new, job.db))

    async def finds_false(self) -> bool:
        """Confirm what is unconfirmed, and stop at the first sign of a false 404."""
        job = self._job
        missing = [p for p in dead_links.unconfirmed(job.db) if not job.url_filter.refusal(p.url)]
        if not missing:
            return False
        self._find_canaries(missing)
        chosen = self._choose(missing)
        await self._wait(missing)
        for batch in chunks(chosen, 5 if len(chosen) <= _VERY_MANY else 25):
            if self._is_late() or not await self._canary_works(batch[0]):
                return False
            tries = _TRIES_ON_A_FLAKY_SITE if self._is_flaky() and len(chosen) <= _VERY_MANY else 1
            answers = [await self._is_missing(page.url, tries) for page in batch]
            if False in answers:
                return True
            self._confirm([page.id for page, gone in zip(batch, answers, strict=True) if gone])
        if len(chosen) < len(missing):
            if await self._errs_under_load():
                return True
            self._confirm(list({page.id for page in missing} - {page.id for page in chosen}), False)
        return False

    def doubtful(self) -> list[int]:
        """Once one 404 was false, all of the run's that were not confirmed may be."""
        db = self._job.db
        ids = {page.id for page in dead_links.unconfirmed(db)}
        ids.update(dead_links.missing_in_run(db, self._job.plan.run_id))
        earlier.add_unconfirmed(db, ids := ids - self._confirmed)
        return list(ids)

    def _is_flaky(self) -> bool:
        return runs.concurrency_limit(self._job.db, self._job.plan.run_id) is not None

    def _confirm(self, ids: list[int], by_request: bool = True) -> None:
        self._job.session.commit(partial(dead_links.confirm, self._job.db, ids))
        self._confirmed.update(ids if by_request else ())

    def _choose(self, missing: list[Missing]) -> list[Missing]:
        """Each new dead link, and a sample of the rest. A run that will be held needs only that."""
        job = self._job
        listed = sum(page.is_listed for page in missing)
        published = guard.published(job.db)
        will_be_held = are_too_many(listed, published) and not job.options.accept_changes
        each = [page for page in missing if page.would_be_dead and not will_be_held]
        rest = [page for page in missing if will_be_held or not page.would_be_dead]
        return each + self._sample(rest)

    def _sample(self, missing: list[Missing]) -> list[Missing]:
        """Spread over the run and the families, and first those in which other pages work."""
        size = min(_LEAST_SAMPLE + len(missing) // 100, _LARGEST_SAMPLE)
        families: dict[tuple[str, str], list[Missing]] = defaultdict(list)
        for page in missing:
            families[_kind(page.url)].append(page)
        order = sorted(
            families, key=lambda kind: (kind not in self._canaries, -len(families[kind]))
        )
        turns = zip_longest(*(_spread(families[kind]) for kind in order[:size]))
        return list(islice((page for turn in turns for page in turn if page), size))

    def _find_canaries(self, missing: list[Missing]) -> None:
        """A page of the same family is likeliest to come from the same backend."""
        job, wanted = self._job, {_kind(page.url) for page in missing}
        self._working = []
        for url in dead_links.working_pages(job.db, job.plan.run_id, _MOST_CANARIES_READ):
            is_short = len(self._working) < 2 * job.options.concurrency
            if (kind := _kind(url)) in wanted or is_short:
                self._canaries.setdefault(kind, url)
                self._canaries.setdefault((kind[0], ""), url)
                self._working += [url] * is_short
                wanted.discard(kind)
            elif not wanted:
                break

    async def _wait(self, missing: list[Missing]) -> None:
        job = self._job
        doubtful = sum(page.would_be_dead for page in missing)
        if len(missing) >= max(_MANY, runs.tally(job.db, job.plan.run_id).requests / _MANY):
            doubtful = len(missing)
        if doubtful:
            pause = pause_for(doubtful)
            await asyncio.sleep(min(pause, missing[-1].checked_at + 1 + pause - time.time()))

    async def _canary_works(self, page: Missing) -> bool:
        """Wait a while for a backend that is away."""
        job, kind = self._job, _kind(page.url)
        canary = self._canaries.get(kind) or self._canaries.get((kind[0], ""))
        if canary is None and not runs.has_published(job.db):
            return True  # Nothing has ever worked, and nothing can be lost.
        for pause in (*_PAUSES_FOR_CANARY, None):
            response = await job.fetcher.once(Request(canary or job.plan.start))
            if not is_failure(response) and response.status not in GONE:
                return True
            if pause is None or self._is_late():
                break
            await asyncio.sleep(pause * PAUSE)
        logger.debug("No 404 can be confirmed: %s fails too", canary or job.plan.start)
        return False

    async def _is_missing(self, url: str, tries: int) -> bool | None:
        """None if the request fails."""
        for _try in range(tries):
            response = await self._job.fetcher.fetch(Request(url), patient=False)
            if is_failure(response):
                return None
            if response.status not in GONE:
                logger.debug("The 404 of %s was false: alone it answers %d", url, response.status)
                self.false.add(url)
                return False
        return True

    async def _errs_under_load(self) -> bool:
        """A sample misses a few false 404s among thousands of true ones. Working pages do not."""
        once = self._job.fetcher.once
        # Repeated where few pages work, or they would be no load.
        urls = list(islice(cycle(self._working), 2 * self._job.options.concurrency))
        responses = await asyncio.gather(*(once(Request(url)) for url in urls))
        pairs = zip(urls, responses, strict=True)
        false = {url for url, response in pairs if response.status in GONE}
        self.false |= false
        return bool(false)


def _kind(url: str) -> tuple[str, str]:
    return origin_of(url), family_of(url)


def _spread(pages: list[Missing]) -> Iterator[Missing]:
    """All of them, in an order of which any beginning is spread evenly."""
    bits = (len(pages) - 1).bit_length()
    places = (int(f"{number:0{bits}b}"[::-1], 2) for number in range(1 << bits))
    return (pages[place] for place in places if place < len(pages))
