"""Keeps the families' yields in the store, as part of each commit of a crawl."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from crawler.reasons import Verdict
from crawler.site.families import family_of, is_next_page
from crawler.store import links, traps
from crawler.store.database import Database
from crawler.store.traps import Barren, Skippable, Yield
from crawler.traps.shown import ShownLinks
from crawler.traps.watch import COST_OF_A_COPY, LEAST_SAMPLE, NEVER_SAMPLED, TrapWatch, patterns_of

logger = logging.getLogger(__name__)

_LIST_OF_ITS_OWN = 3
"""New links that make an unlistable page a list. One or two are its link back to an article."""
_DECAY = 0.95
_AN_INDEX = 6
_DEEPEST_CREDIT = 3
_MOST_RECALLED = 3000
_MOST_FAMILIES = 50_000


class FirstRead(NamedTuple):
    id: int
    url: str
    title: str
    barren: str | None
    cost: int
    is_wasted: bool
    links: frozenset[int]


class TrapAccounts:
    def __init__(
        self,
        db: Database,
        run_id: int,
        random_links: Callable[[str], int],
        is_allowed: Callable[[str], bool],
    ) -> None:
        self._db, self._random_links, self._is_allowed = db, random_links, is_allowed
        self.watch = TrapWatch(traps.poor_yields(db, LEAST_SAMPLE), run_id)
        self._shown, self._has_recalled = ShownLinks(), False
        self._usual: dict[str, float] = {}

    def leading(self, pages: list[FirstRead]) -> set[int]:
        """The barren pages that link to real ones which like pages have not shown before."""
        if len(self._usual) > _MOST_FAMILIES:
            self._usual = {}
        self._shown.make_room()
        if not self._has_recalled and any(self.watch.may_skip(page.url, False) for page in pages):
            self._recall()
        unshown, is_first = {}, {}
        # A list goes before its views, whichever answered first.
        for page in sorted(pages, key=lambda page: len(page.url)):
            if page.barren and page.cost < COST_OF_A_COPY:
                is_first[page.id] = not self._shown.knows(page.url)
                unshown[page] = self._shown.add(
                    page.url, page.title, page.links, not page.is_wasted
                )
        if not (wanted := set().union(*unshown.values())):
            return set()
        promising = {
            id
            for id, on_trust in traps.promising(self._db, wanted).items()
            if on_trust is None or self.watch.is_fruitful(on_trust)
        }
        leading = set()
        for page, ids in unshown.items():
            family = family_of(page.url)
            count = len(ids & promising) - self._random_links(page.url)
            # What a family's first page shows includes the template's links.
            if not is_first[page.id]:
                self._usual[family] = max(count, self._usual.get(family, 0) * _DECAY)
            # A list's next page is full of new items. Another filter of it has one or two.
            least = _LIST_OF_ITS_OWN if page.is_wasted else 1
            if count >= max(self._usual.get(family, 0) / 2, least):
                leading.add(page.id)
        return leading

    def record(
        self, pages: list[FirstRead], leading: set[int], vouched: set[int], indexed: set[str]
    ) -> list[int]:
        """Return the skipped pages that deserve a request after all.

        `vouched` are the links of the pages that have given new text, now or earlier.
        """
        db = self._db
        found = {page.id: page.url for page in pages if not page.barren}
        finders, level = dict[int, str](), found
        for _depth in range(_DEEPEST_CREDIT):
            finders |= (level := traps.credit_finders(db, level) if level else {})
        barren = [page for page in pages if page.barren and page.id not in leading]
        changes = self.watch.yields_of(
            finds=found.values(),
            finders=finders.values(),
            leading=[page.url for page in pages if page.id in leading],
            barren=[(page.url, page.cost, page.is_wasted) for page in barren],
        )
        for family in indexed:
            changes[family] = changes.get(family, Yield())._replace(indexed=1)
        totals = traps.add_yields(db, changes)
        self.watch.settle(totals)
        reopened = traps.vouch_for(db, vouched) if vouched else []
        if traps.has_skipped(db):
            reopened += self._reopen(changes, totals, finders)
        return reopened

    def skip(self, urls: Mapping[int, str]) -> set[int]:
        """Of the pages that looked not worth a request, those that the store bears out."""
        db, verdicts = self._db, dict[int, Verdict]()
        patterns = set().union(*map(patterns_of, urls.values()))
        self.watch.settle(traps.add_yields(db, dict.fromkeys(patterns, Yield())))
        for page in traps.skippable(db, urls):
            if not self._is_allowed(page.url) and (
                verdict := self.watch.verdict(page.url, _barren_finder(page))
            ):
                verdicts[page.id] = verdict
                logger.debug("Not requesting %s: %s %s", page.url, *verdict)
        traps.skip(db, verdicts)
        return set(verdicts)

    def _recall(self) -> None:
        """What lists showed to other workers or on earlier nights, or a trap would start again."""
        self._has_recalled = True
        for url, title, targets, barren in traps.barren_pages(self._db, _MOST_RECALLED):
            ids = frozenset(links.unpack(targets))
            self._shown.add(url, title, ids, is_listable=barren != Barren.UNLISTABLE)

    def _reopen(
        self, changes: Mapping[str, Yield], totals: Mapping[str, Yield], finders: Collection[int]
    ) -> list[int]:
        db = self._db
        children = {id for _finder, ids in links.of(db, finders) for id in ids}
        paid = [pattern for pattern, change in changes.items() if change.debt < 0]
        proven = [
            name
            for name, change in changes.items()
            if totals[name].finds - change.finds < NEVER_SAMPLED and change.finds
        ]
        return [
            *(traps.skipped_among(db, children) if children else ()),
            *traps.reopen(db, paid, whole=False),
            *traps.reopen(db, proven, whole=True),
        ]


def indexed_families(found_together: Iterable[list[str]]) -> set[str]:
    """Those that a page lists, as it would articles. Junk hangs off each page one at a time."""
    counts = (Counter(map(family_of, urls)) for urls in found_together if len(urls) >= _AN_INDEX)
    return {family for each in counts for family, count in each.items() if count >= _AN_INDEX}


def _barren_finder(page: Skippable) -> str | None:
    """A list that leads on vouches for its next page, but not for its other views."""
    if page.is_answered or page.finder is None or page.finder_barren is None:
        return None
    is_vouched = page.finder_barren == Barren.LEADS_ON and is_next_page(page.finder, page.url)
    return None if is_vouched else page.finder
