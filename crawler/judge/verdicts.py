"""Which pages qualify for one profile's files, and the reason for each that does not."""

import json
import logging
from collections.abc import Iterable, Iterator

from crawler.chunks import chunks
from crawler.clock import DAY
from crawler.config.options import CrawlOptions
from crawler.exporters.profiles import PROFILES
from crawler.judge.canonicals import Canonicals
from crawler.judge.duplicates import duplicates
from crawler.judge.empty import empty_pages, recombined_lists
from crawler.judge.standing import Standing
from crawler.judge.url_filter import UrlFilter
from crawler.judge.views import list_views, print_views, profiles, search_results
from crawler.reasons import Reason, Verdict
from crawler.site.model import template_links
from crawler.site.noise import Noise
from crawler.store import items, pages, second_looks, verdicts
from crawler.store.contents import PageKind
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.verdicts import JudgedPage, PageOutline

logger = logging.getLogger(__name__)

_FAILURE_EXPIRES_AFTER = 7 * DAY
_FAILURES_OF_AN_OUTAGE = 0.05
_BY_KIND: dict[str | None, Reason] = {
    PageKind.GONE: Reason.SOFT_404,
    PageKind.SIGN_IN: Reason.SIGN_IN,
}

_Verdicts = Iterable[tuple[int, Verdict]]


class Judge:
    def __init__(
        self, db: Database, plan: Plan, options: CrawlOptions, url_filter: UrlFilter, profile: str
    ) -> None:
        self._db, self._plan, self._options = db, plan, options
        self._url_filter, self._profile = url_filter, profile
        self._robots = ("*", PROFILES[profile].robot)
        self._standing = bytearray(pages.next_id(db))
        self._vouched: set[int] = set()
        """The start page and what --allow covers: the site model leaves them alone."""

    def run(self) -> None:
        """Write the `verdicts` table. A page without a row there qualifies."""
        db, standing, profile = self._db, self._standing, self._profile
        copies = verdicts.copies_read_apart(db, profile)
        verdicts.clear(db, profile)
        self._exclude(self._own_verdicts())
        self._exclude(
            (id, Verdict(Reason.DROPPED, detail))
            for id, detail in items.dropped(db)
            if standing[id] in (Standing.IN, Standing.AS_PUBLISHED)
        )
        canonicals = Canonicals(db, self._plan, self._options, self._url_filter, profile, standing)
        self._exclude(canonicals.verdicts())
        if profile == self._options.profiles[0]:
            canonicals.save_ignored()
        # Answers of different ages prove nothing by differing.
        self._exclude(
            (copy.id, copy.verdict)
            for copy in copies
            if standing[copy.id] == Standing.IN
            and standing[copy.original_id] in (Standing.IN, Standing.AS_PUBLISHED)
        )
        self._judge_by_content(canonicals.targets)

    def _judge_by_content(self, canonical_targets: set[int]) -> None:
        db, standing = self._db, self._standing
        start_id = pages.id_of(db, self._plan.start) or 0
        noise, shared = Noise(second_looks.every(db)), template_links(db)
        outlines = self._qualifying(verdicts.outlines(db))
        self._exclude_unvouched(search_results(outlines))
        outlines = self._qualifying(outlines)
        # Before the duplicates, or one of many empty pages would be left to stand for the rest.
        self._exclude_unvouched(empty_pages(db, outlines, standing, noise, shared))
        outlines = self._qualifying(outlines)
        self._exclude_unvouched(
            duplicates(db, self._profile, standing, canonical_targets, noise, shared, start_id)
        )
        self._exclude_unvouched(
            list_views(db, outlines, standing, shared, pages.title_of(db, start_id))
        )
        self._exclude_unvouched(recombined_lists(db, standing, shared))
        self._exclude_unvouched(print_views(db, standing))
        self._exclude_unvouched(profiles(db))

    def _qualifying(self, outlines: Iterable[PageOutline]) -> list[PageOutline]:
        return [page for page in outlines if self._standing[page.id] == Standing.IN]

    def _exclude_unvouched(self, found: _Verdicts) -> None:
        # All are found first, so that no verdict depends on the order of the others.
        self._exclude(
            [
                (id, why)
                for id, why in found
                if id not in self._vouched and self._standing[id] == Standing.IN
            ]
        )

    def _exclude(self, found: _Verdicts) -> None:
        for chunk in chunks(found):
            verdicts.add(self._db, self._profile, chunk)
            for id, (reason, _detail) in chunk:
                is_open = reason is Reason.UNCHECKED
                self._standing[id] = Standing.UNKNOWN if is_open else Standing.OUT
            if logger.isEnabledFor(logging.DEBUG):
                urls = pages.urls_of(self._db, [id for id, _verdict in chunk])
                for id, verdict in chunk:
                    logger.debug("Left out %s (%s): %s %s", urls[id], self._profile, *verdict)

    def _own_verdicts(self) -> Iterator[tuple[int, Verdict]]:
        """What a page's address and its own answer decide."""
        checked, failed = verdicts.checked_and_failed(self._db, self._plan.run_id)
        expiring_run = None if failed > _FAILURES_OF_AN_OUTAGE * checked else self._plan.run_id
        by_address, profile, standing = self._url_filter.verdict, self._profile, self._standing
        start, is_allowed = self._plan.start, self._url_filter.rules.allowed
        for page in verdicts.page_states(self._db, profile):
            if is_vouched := page.url == start or is_allowed(page.url):
                self._vouched.add(page.id)
            if verdict := by_address(page.url, profile):
                yield page.id, verdict
            elif page.failed_for is not None and _has_failed(page, page.failed_for, expiring_run):
                yield page.id, Verdict(Reason.FAILED, page.failure or "")
            elif page.quarantined or not page.status:
                if page.listed:
                    standing[page.id] = Standing.AS_PUBLISHED
                else:
                    yield (
                        page.id,
                        Verdict(Reason(page.skipped or "unchecked"), page.skipped_by or ""),
                    )
            elif verdict := self._by_answer(page, is_vouched):
                yield page.id, verdict
            else:
                standing[page.id] = Standing.IN

    def _by_answer(self, page: JudgedPage, is_vouched: bool) -> Verdict | None:
        if page.reason == Reason.REDIRECT:
            return Verdict(Reason.REDIRECT, f"{page.detail} -> {page.target or '?'}")
        if page.reason and page.reason != Reason.APP_SHELL:
            return Verdict(Reason(page.reason), page.detail or "")
        if page.noindex:
            by_robot = json.loads(page.noindex)
            if tag := next((by_robot[robot] for robot in self._robots if robot in by_robot), None):
                return Verdict(Reason.NOINDEX, tag)
        if page.kind in _BY_KIND and not is_vouched:
            return Verdict(_BY_KIND[page.kind], pages.title_of(self._db, page.id))
        return None


def _has_failed(page: JudgedPage, seconds: int, expiring_run: int | None) -> bool:
    if not (page.listed or page.status):
        return True
    return seconds >= _FAILURE_EXPIRES_AFTER and (
        not page.listed or page.checked_run == expiring_run
    )
