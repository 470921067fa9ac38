"""Commits observations in batches: a page's result and the links it found go in together."""

import time
from functools import partial

from crawler.crawl import quick
from crawler.crawl.link_cache import LinkCache
from crawler.crawl.observation import Observation
from crawler.fetch.retries import wait_before_retry
from crawler.reasons import Reason
from crawler.store import frontier, links, pages, runs, traps, warnings
from crawler.store.database import Database
from crawler.store.frontier import Lease, Rank
from crawler.store.plan import Plan
from crawler.store.warnings import WarningKind
from crawler.store.workers import WorkerSession
from crawler.traps.watch import TrapFinding, TrapWatch, Visit

_SECOND_LOOK_AFTER = 0.5


class Recorder:
    def __init__(
        self, db: Database, plan: Plan, session: WorkerSession, cache: LinkCache, watch: TrapWatch
    ) -> None:
        self._db, self._plan, self._cache, self._watch = db, plan, cache, watch
        self._session = session
        self._rank = Rank.QUICK if plan.quick else Rank.NEW
        self._observations: list[Observation] = []
        self._refused: list[int] = []
        self._failed: dict[int, str] = {}
        self._asked_again: set[int] = set()
        self._asking_again: set[int] = set()
        self._findings: dict[int, TrapFinding] = {}
        self._spent: list[dict[str, tuple[int, int]]] = []

    def __len__(self) -> int:
        return len(self._observations) + len(self._refused) + len(self._failed)

    def add(self, observation: Observation) -> None:
        observation.response.body = observation.response.source = b""
        self._observations.append(observation)

    def refuse(self, lease: Lease) -> None:
        """The page may not be requested, so nothing that it once answered counts."""
        self._refused.append(lease.page_id)

    def fail(self, lease: Lease, failure: str) -> None:
        """The page cannot be requested now, and keeps its last verdict."""
        self._failed[lease.page_id] = failure

    def commit(self) -> None:
        self._cache.remember(self._session.commit(self._write))
        self._asked_again |= self._asking_again
        self._observations, self._refused, self._failed = [], [], {}
        self._findings, self._spent, self._asking_again = {}, [], set()

    def _write(self) -> dict[str, int]:
        """It may be run again, so what it leaves in memory must be the same the second time."""
        db, run_id, now = self._db, self._plan.run_id, int(time.time())
        settled = [item for item in self._observations if not self._postpone(item)]
        failed = self._failed | {i.lease.page_id: i.failure for i in settled if i.failure}
        checked = [item.lease.page_id for item in settled if not item.failure] + self._refused
        frontier.finish(db, [*checked, *failed])
        pages.mark_checked(db, checked, run_id, now)
        pages.mark_failed(db, failed, run_id, now)
        if self._refused:
            pages.forget_answers(db, self._refused)
        ids = self._save([item for item in settled if item.answer], now)
        runs.add_to_tally(db, run_id, self._tally(len(failed)))
        return ids

    def _tally(self, failures: int) -> runs.Tally:
        responses = [item.response for item in self._observations]
        unchanged = sum(response.status == 304 for response in responses)
        return runs.Tally(
            len(responses), unchanged, failures, sum(response.size for response in responses)
        )

    def _postpone(self, item: Observation) -> bool:
        """Put the page back if this answer is not the last word on it."""
        lease, answer = item.lease, item.answer
        wait, missed = None, False
        if item.failure:
            wait = wait_before_retry(item.response, lease.tries)
            pages.note_failure(self._db, lease.page_id, item.failure)
        elif answer is None or answer.reason is None:
            return False
        elif answer.reason == Reason.NOT_FOUND:
            if missed := not lease.missed and pages.would_be_missed(self._db, lease.page_id):
                wait = _SECOND_LOOK_AFTER
        elif (
            answer.target == lease.url and "set-cookie" in item.response.headers and lease.tries < 2
        ):
            wait = 0
        if wait is not None:
            frontier.postpone(self._db, lease, wait, missed)
        return wait is not None

    def _save(self, items: list[Observation], now: int) -> dict[str, int]:
        """Store the answers and their links, and return the ids that were looked up."""
        if not items:
            return {}
        db = self._db
        ids = pages.find(db, {url for item in items for url in item.link_urls})
        new_ids = pages.add(db, self._admit(items, ids))
        frontier.add(db, new_ids.values(), self._rank)
        ids |= new_ids
        targets = {}
        for item in items:
            link_ids = item.link_ids.union(filter(None, map(ids.get, item.link_urls)))
            link_ids.discard(item.lease.page_id)
            targets[item.lease.page_id] = link_ids
            self._take_notes(item, link_ids, now)
        pages.save_answers(db, (item.answer for item in items if item.answer))
        links.save(db, targets)
        return ids

    def _admit(self, items: list[Observation], known: dict[str, int]) -> dict[str, int]:
        """The unknown links that lead into no trap, each with the redirects in a row behind it."""
        self._watch.load(traps.budgets(self._db))
        admitted: dict[str, int] = {}
        for item in items:
            lease, answer, page = item.lease, item.answer, item.page
            assert answer
            unknown = [url for url in item.link_urls if url not in known and url not in admitted]
            if page:
                visit = Visit(
                    lease.url,
                    page.sketch,
                    answer.body_hash or 0,
                    page.hrefs,
                    unknown,
                    partial(self._cache.urls, page),
                    bool(answer.reason or answer.target or answer.noindex),
                    None if lease.sketch is None else (lease.sketch, lease.barren),
                )
                if lease.page_id not in self._findings:
                    self._findings[lease.page_id] = self._watch.see(visit)
                answer.barren, refused = self._findings[lease.page_id]
                if refused:
                    unknown = [url for url in unknown if url not in refused]
            admitted.update(dict.fromkeys(unknown, 0))
            if answer.reason == Reason.REDIRECT and answer.target in unknown:
                admitted[answer.target] = lease.hops + 1
        self._spent.append(self._watch.take_spent())
        for spent in self._spent:
            traps.spend(self._db, spent)
        return admitted

    def _take_notes(self, item: Observation, link_ids: set[int], now: int) -> None:
        db, lease, page = self._db, item.lease, item.page
        if item.response.blocked:
            warnings.add(db, WarningKind.BLOCKED_ORIGIN, item.response.blocked)
        if page is None:
            self._reopen_gate(item, link_ids)
            return
        if page.hash_routes:
            warnings.add(db, WarningKind.HASH_ROUTE, page.hash_routes)
        was_known = lease.sketch is not None
        if (was_known or self._plan.quick) and link_ids:
            quick.follow_news(db, self._plan, lease.page_id, was_known, link_ids, now)

    def _reopen_gate(self, item: Observation, link_ids: set[int]) -> None:
        """A page that redirects here, to be given a cookie and sent back, is asked once more."""
        if "set-cookie" in item.response.headers and (ids := link_ids - self._asked_again):
            redirecting = pages.redirecting(self._db, ids)
            self._asking_again.update(redirecting)
            frontier.add(self._db, redirecting, self._rank)
