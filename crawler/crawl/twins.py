"""Requests an address with and without one parameter, to see whether the pages are the same."""

import logging
from functools import partial

from crawler.crawl.job import Job
from crawler.errors import SitecombError
from crawler.fetch.messages import Request, Response
from crawler.fetch.pages import page_of
from crawler.fetch.retries import is_failure, redirect_target
from crawler.page.model import Page
from crawler.site.parameters import Likeness, Look, are_same, without_echo
from crawler.store import runs
from crawler.urls.learned import Parameter
from crawler.urls.resolve import resolve

logger = logging.getLogger(__name__)

_MOST_COMPARISONS = 150


class TwinProber:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._left = _MOST_COMPARISONS

    @property
    def is_spent(self) -> bool:
        """Whether this run may compare no more."""
        job = self._job
        if self._left <= 0 or runs.stopped(job.db, job.plan.run_id):
            return True
        limit = job.options.max_pages
        return limit is not None and runs.tally(job.db, job.plan.run_id).requests + 4 > limit

    async def compare(self, parameter: Parameter, url: str, twin: str) -> Likeness:
        url_filter = self._job.url_filter
        if url_filter.refusal(url) or self.is_spent:
            return Likeness.UNKNOWN
        if url_filter.refusal(twin):
            return Likeness.DIFFERENT
        self._left -= 1
        try:
            likeness = await self._compare(parameter, url, twin)
        except SitecombError:
            self._left, likeness = 0, Likeness.UNKNOWN
        logger.debug("Compared %s with %s: %s", url, twin, likeness.name.lower())
        return likeness

    async def _compare(self, parameter: Parameter, url: str, twin: str) -> Likeness:
        read = partial(self._read, parameter)
        first = await self._fetch(twin)
        if is_failure(first) or await self._starts_session(parameter, twin, first):
            return Likeness.UNKNOWN
        longer = read(url, await self._fetch(url))
        if longer is None:
            return Likeness.UNKNOWN
        before = read(twin, first)
        if before and _canonical(before.page) == url:
            return Likeness.DIFFERENT  # The site prefers the longer address.
        if before and are_same(parameter, longer, before, before):
            return Likeness.SAME
        # What differs between two answers of the twin is noise. Two may hide it by chance.
        for _ in range(2):
            again = await self._fetch(twin)
            after = read(twin, again)
            if is_failure(again) or (before is None) != (after is None):
                return Likeness.UNKNOWN
            if not (before and after and longer.page.title == after.page.title):
                break
            if are_same(parameter, longer, before, after):
                return Likeness.SAME
        return Likeness.DIFFERENT

    async def _starts_session(self, parameter: Parameter, twin: str, response: Response) -> bool:
        """Whether each visitor is sent on to an address of their own, which must not be listed."""
        target = redirect_target(response, twin)
        if not target or without_echo(parameter, target) != without_echo(parameter, twin):
            return False
        return redirect_target(await self._fetch(twin), twin) != target

    async def _fetch(self, url: str) -> Response:
        job = self._job
        response = await job.fetcher.once(Request(url, render=job.url_filter.rules.renders(url)))
        tally = runs.Tally(1, 0, 0, response.size)
        job.session.commit(partial(runs.add_to_tally, job.db, job.plan.run_id, tally))
        return response

    def _read(self, parameter: Parameter, url: str, response: Response) -> Look | None:
        rules = self._job.url_filter.rules
        page = page_of(response, url, selectors=rules.selectors(url))
        if page is None or page.refresh or page.is_shell:
            return None
        urls = (resolve(href, page.base, page.encoding) for href in set(page.hrefs))
        links = (rules.tidy(found) for found in urls if found)
        return Look(page, frozenset(without_echo(parameter, link) for link in links if link))


def _canonical(page: Page) -> str | None:
    return page.canonical and resolve(page.canonical, page.base, page.encoding)
