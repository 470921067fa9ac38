"""Commits observations in batches: a page's result and the links it found go in together."""

import time
from dataclasses import replace

from crawler.crawl import quick
from crawler.crawl.link_cache import LinkCache
from crawler.crawl.observation import Observation
from crawler.fetch.retries import wait_before_retry
from crawler.page.content import Content
from crawler.page.model import Page
from crawler.reasons import Reason
from crawler.site.families import family_of
from crawler.store import contents, earlier, frontier, links, pages, runs, traps, warnings
from crawler.store.database import Database
from crawler.store.frontier import Lease, Rank
from crawler.store.plan import Plan
from crawler.store.traps import Barren
from crawler.store.warnings import WarningKind
from crawler.store.workers import WorkerSession
from crawler.traps.accounts import FirstRead, TrapAccounts, indexed_families

_MOST_REMEMBERED = 100_000
_NO_CONTENT = Content()


class Recorder:
    def __init__(
        self,
        db: Database,
        plan: Plan,
        session: WorkerSession,
        cache: LinkCache,
        accounts: TrapAccounts,
    ) -> None:
        self._db, self._plan, self._cache, self._accounts = db, plan, cache, accounts
        self._session = session
        self._rank = Rank.of_finds(plan.quick)
        self._observations: list[Observation] = []
        self._refused: list[int] = []
        self._failed: dict[int, str] = {}
        self._doubtful: dict[int, tuple[str, bool]] = {}
        """The URLs that look not worth a request, and whether each has an answer."""
        self._worthwhile: set[int] = set()
        self._named_slots: set[int] = set()
        self._slot_names: dict[int, str] = {}
        self._leading: set[int] | None = None

    def __len__(self) -> int:
        return (
            len(self._observations) + len(self._refused) + len(self._failed) + len(self._doubtful)
        )

    def add(self, observation: Observation) -> None:
        observation.response.body = observation.response.source = b""
        if observation.page:
            self._name_slots(observation.page)
            observation.page = replace(observation.page, hrefs=[], content=_NO_CONTENT)
        self._observations.append(observation)

    def refuse(self, lease: Lease) -> None:
        """The page may not be requested, so nothing that it once answered counts."""
        self._refused.append(lease.page_id)

    def fail(self, lease: Lease, failure: str) -> None:
        """The page cannot be requested now, and keeps its last verdict."""
        self._failed[lease.page_id] = failure

    def skips(self, lease: Lease) -> bool:
        """Take the page if its family is not worth the request. The commit may hand it back."""
        is_answered = lease.options_hash is not None
        if (is_answered and not lease.barren) or lease.page_id in self._worthwhile:
            return False
        if is_doubtful := self._accounts.watch.may_skip(lease.url, is_answered):
            self._doubtful[lease.page_id] = lease.url, is_answered
        return is_doubtful

    def commit(self) -> None:
        ids, worthwhile = self._session.commit(self._write)
        self._cache.remember(ids)
        if len(self._worthwhile) + len(self._named_slots) > _MOST_REMEMBERED:
            self._worthwhile, self._named_slots = set(), set()
        self._worthwhile |= worthwhile
        self._observations, self._refused, self._failed = [], [], {}
        self._doubtful, self._slot_names, self._leading = {}, {}, None

    def _write(self) -> tuple[dict[str, int], set[int]]:
        """It may be run again, so what it leaves in memory must be the same the second time."""
        db, run_id, now = self._db, self._plan.run_id, int(time.time())
        settled = [item for item in self._observations if not self._postpone(item)]
        earlier.keep(db, [item.answer for item in settled if item.answer])
        failed = self._failed | {i.lease.page_id: i.failure for i in settled if i.failure}
        checked = [item.lease.page_id for item in settled if not item.failure] + self._refused
        frontier.finish(db, [*checked, *failed])
        pages.mark_checked(db, checked, run_id, now)
        pages.mark_failed(db, failed, run_id, now)
        if self._refused:
            pages.forget_answers(db, self._refused)
        ids = self._save([item for item in settled if item.answer], now)
        runs.add_to_tally(db, run_id, self._tally(len(failed)))
        return ids, self._settle_doubts()

    def _settle_doubts(self) -> set[int]:
        """Skip the doubtful pages, and return those that are to be requested after all."""
        if not self._doubtful:
            return set()
        skipped = self._accounts.skip({id: url for id, (url, _) in self._doubtful.items()})
        frontier.finish(self._db, skipped)
        frontier.hand_back(self._db, kept := self._doubtful.keys() - skipped)
        # A debt that has just fallen under its limit allows a few requests, not the whole batch.
        may_skip = self._accounts.watch.may_skip
        return {id for id in kept if may_skip(*self._doubtful[id])}

    def _tally(self, failures: int) -> runs.Tally:
        responses = [item.response for item in self._observations]
        unchanged = sum(response.status == 304 for response in responses)
        return runs.Tally(
            len(responses), unchanged, failures, sum(response.size for response in responses)
        )

    def _postpone(self, item: Observation) -> bool:
        """Put a page that failed back, unless it has had its tries."""
        if not item.failure:
            return False
        pages.note_failure(self._db, item.lease.page_id, item.failure)
        if (wait := wait_before_retry(item.response, item.lease.tries)) is not None:
            frontier.postpone(self._db, item.lease, wait)
        return wait is not None

    def _save(self, items: list[Observation], now: int) -> dict[str, int]:
        """Store the answers and their links, and return the ids that were looked up."""
        if not items:
            return {}
        db = self._db
        ids = pages.find(db, {url for item in items for url in item.link_urls})
        new_ids = pages.add(db, _unknown(items, ids))
        frontier.add(db, new_ids.values(), self._rank)
        ids |= new_ids
        targets = {}
        for item in items:
            link_ids = item.link_ids.union(filter(None, map(ids.get, item.link_urls)))
            link_ids.discard(item.lease.page_id)
            targets[item.lease.page_id] = link_ids
            self._take_notes(item, link_ids, now)
        self._note_script_links(items, targets, new_ids)
        contents.name_slots(db, self._slot_names)
        links.save(db, targets)
        self._save_answers(items, targets, new_ids)
        return ids

    def _save_answers(
        self, items: list[Observation], targets: dict[int, set[int]], new_ids: dict[str, int]
    ) -> None:
        """With what they mean for their families."""
        db, answers = self._db, {item.lease.page_id: item.answer for item in items if item.answer}
        finders, vouched, first_reads = dict[int, int](), set[int](), []
        for item in items:
            id, barren = item.lease.page_id, answers[item.lease.page_id].barren
            if barren:
                finders |= dict.fromkeys(filter(None, map(new_ids.get, item.link_urls)), id)
            else:
                vouched |= targets[id]
            if item.is_first_read:
                link_ids = frozenset(targets[id] if barren else ())
                weight = item.cost, item.is_wasted
                title = answers[id].title or ""
                first_reads.append(FirstRead(id, item.lease.url, title, barren, *weight, link_ids))
        traps.set_finders(db, finders)
        found_together = (
            [url for url in item.link_urls if url in new_ids]
            for item in items
            if answers[item.lease.page_id].barren != Barren.UNLISTABLE
        )
        indexed = indexed_families(found_together)
        if self._leading is None:
            self._leading = self._accounts.leading(first_reads)
        for id in self._leading:
            answers[id].barren = Barren.LEADS_ON
        pages.save_answers(db, answers.values())
        frontier.add(
            db, self._accounts.record(first_reads, self._leading, vouched, indexed), self._rank
        )

    def _note_script_links(
        self, items: list[Observation], targets: dict[int, set[int]], new_ids: dict[str, int]
    ) -> None:
        """Keep track of the pages that only scripts lead to, which Baidu may never find."""
        db, scripted = self._db, dict[int, list[str]]()
        for item in items:
            if item.page and item.page.script_hrefs:
                only_scripts = replace(item.page, hrefs=item.page.script_hrefs)
                scripted[item.lease.page_id] = self._cache.urls(only_scripts)
        ids = pages.find(db, set().union(*scripted.values()))
        if found := [id for url, id in ids.items() if url in new_ids]:
            pages.mark_scripted(db, found)
        if marked := pages.scripted(db):
            linked = (
                (marked & link_ids).difference(map(ids.get, scripted.get(id, ())))
                for id, link_ids in targets.items()
            )
            pages.unmark_scripted(db, set().union(*linked))

    def _name_slots(self, page: Page) -> None:
        for block, name in zip(page.content.blocks, page.content.names, strict=True):
            if block.slot not in self._named_slots:
                self._named_slots.add(block.slot)
                self._slot_names[block.slot] = name

    def _take_notes(self, item: Observation, link_ids: set[int], now: int) -> None:
        db, lease, page = self._db, item.lease, item.page
        if item.response.blocked:
            warnings.add(db, WarningKind.BLOCKED_ORIGIN, item.response.blocked)
        if page is None:
            return
        if page.hash_routes:
            warnings.add(db, WarningKind.HASH_ROUTE, page.hash_routes)
        if page.has_unread_pager and not item.response.rendered:
            warnings.add(db, WarningKind.UNREAD_PAGER, [family_of(lease.url)])
        was_known = lease.sketch is not None
        if (was_known or self._plan.quick) and link_ids:
            quick.follow_news(db, self._plan, lease.page_id, was_known, link_ids, now)


def _unknown(items: list[Observation], known: dict[str, int]) -> dict[str, int]:
    """The links that the store does not know, each with the redirects in a row behind it."""
    hops: dict[str, int] = {}
    for item in items:
        answer = item.answer
        is_redirect = answer is not None and answer.reason == Reason.REDIRECT
        for url in item.link_urls:
            if url not in known and url not in hops:
                hops[url] = (
                    item.lease.hops + 1 if answer and is_redirect and url == answer.target else 0
                )
    return hops
