"""Commits observations in batches: a page's result and the links it found go in together."""

import time
from functools import partial

from crawler.crawl import quick
from crawler.crawl.linkcache import LinkCache
from crawler.crawl.observation import Observation
from crawler.fetch.retries import wait_before_retry
from crawler.reasons import Reason
from crawler.store import frontier, links, pages, remarks, runs, traps
from crawler.store.database import Database
from crawler.store.frontier import Lease, Rank
from crawler.store.plan import Plan
from crawler.store.remarks import Remark
from crawler.traps.watch import TrapWatch, Visit

_SECOND_LOOK_AFTER = 0.5


class Recorder:
    def __init__(self, db: Database, plan: Plan, cache: LinkCache, watch: TrapWatch) -> None:
        self._db, self._plan, self._cache, self._watch = db, plan, cache, watch
        self._rank = Rank.QUICK if plan.quick else Rank.NEW
        self._observations: list[Observation] = []
        self._refused: list[int] = []
        self._failed: dict[int, str] = {}
        self._asked_again: set[int] = set()

    def __len__(self) -> int:
        return len(self._observations) + len(self._refused) + len(self._failed)

    def add(self, observation: Observation) -> None:
        observation.reply.body = observation.reply.source = b""
        self._observations.append(observation)

    def refuse(self, lease: Lease) -> None:
        """The page may not be requested, so nothing that it once answered counts."""
        self._refused.append(lease.page_id)

    def fail(self, lease: Lease, failure: str) -> None:
        """The page cannot be requested now, and keeps its last verdict."""
        self._failed[lease.page_id] = failure

    def commit(self) -> None:
        db, run_id, now = self._db, self._plan.run_id, int(time.time())
        with db.transaction():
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
        self._cache.remember(ids)
        self._observations, self._refused, self._failed = [], [], {}

    def _tally(self, failures: int) -> runs.Tally:
        replies = [item.reply for item in self._observations]
        unchanged = sum(reply.status == 304 for reply in replies)
        return runs.Tally(len(replies), unchanged, failures, sum(reply.size for reply in replies))

    def _postpone(self, item: Observation) -> bool:
        """Put the page back if this answer is not the last word on it."""
        lease, answer = item.lease, item.answer
        wait, missed = None, False
        if item.failure:
            wait = wait_before_retry(item.reply, lease.tries)
        elif answer is None or answer.reason is None:
            return False
        elif answer.reason == Reason.NOT_FOUND:
            if missed := not lease.missed and pages.would_be_missed(self._db, lease.page_id):
                wait = _SECOND_LOOK_AFTER
        elif answer.target == lease.url and "set-cookie" in item.reply.headers and lease.tries < 2:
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
        for item in items:
            item.link_ids.update(filter(None, map(ids.get, item.link_urls)))
            item.link_ids.discard(item.lease.page_id)
            self._take_notes(item, now)
        pages.save_answers(db, (item.answer for item in items if item.answer))
        links.save(db, {item.lease.page_id: item.link_ids for item in items})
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
                answer.barren, refused = self._watch.see(visit)
                if refused:
                    unknown = [url for url in unknown if url not in refused]
            admitted.update(dict.fromkeys(unknown, 0))
            if answer.reason == Reason.REDIRECT and answer.target in unknown:
                admitted[answer.target] = lease.hops + 1
        traps.spend(self._db, self._watch.take_spent())
        return admitted

    def _take_notes(self, item: Observation, now: int) -> None:
        db, lease, page = self._db, item.lease, item.page
        if item.reply.blocked:
            remarks.add(db, Remark.BLOCKED_ORIGIN, item.reply.blocked)
        if page is None:
            self._reopen_gate(item)
            return
        if page.hash_routes:
            remarks.add(db, Remark.HASH_ROUTE, page.hash_routes)
        was_known = lease.sketch is not None
        if (was_known or self._plan.quick) and item.link_ids:
            quick.follow_news(db, self._plan, lease.page_id, was_known, item.link_ids, now)

    def _reopen_gate(self, item: Observation) -> None:
        """A page that redirects here, to be given a cookie and sent back, is asked once more."""
        if "set-cookie" in item.reply.headers and (ids := item.link_ids - self._asked_again):
            redirecting = pages.redirecting(self._db, ids)
            self._asked_again.update(redirecting)
            frontier.add(self._db, redirecting, self._rank)
