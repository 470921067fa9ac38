"""Filters that combine: a few lists seen through more addresses than anyone could request."""

from collections import Counter
from collections.abc import Hashable, Mapping

from crawler.traps.address import SEGMENT, Address, Term
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_CHOICES = 3
"""Filters with several values each, from which on a page counts as a filtered view."""
_SWITCHES = 5
"""The same for filters that are on or off."""
_RESULTS = 3


class Filters:
    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._offered: Recent[int, bool] = Recent(50_000)
        self._depths: Recent[int, frozenset[int]] = Recent(20_000)
        self._last_links: Recent[str, frozenset[int]] = Recent(200)

    def sort(self, case: Case) -> int:
        """Return the number of filters that the page applies; 0 if it is no filtered view."""
        page = case.address
        variants = {url: to for url, to in case.outward.items() if _varies(page, to)}
        self._note_depths(page, variants)
        level = self._level(page)
        if not level or page.period or not self._is_view(case, variants, level):
            return 0
        # The text of a view is that of its results, shuffled.
        had_text, case.fresh = case.fresh, False
        tried = []
        slots = {slot for slot, _ in page.terms} - {SEGMENT}
        for url, to in variants.items():
            added = to.terms - page.terms
            new = [term for term in added if not self._offered.swap(hash((to.pattern, term)), True)]
            # Each value is tried once, unless it only moves a slider on a page without text.
            if not (case.informed and any(had_text or slot not in slots for slot, _ in new)):
                tried.append(url)
        case.claim(Trust.FILTERS, tried)
        return level

    def _level(self, page: Address) -> int:
        return sum(slot != SEGMENT or self._floats(page, (slot, v)) for slot, v in page.terms)

    def _is_view(self, case: Case, variants: Mapping[str, Address], level: int) -> bool:
        page = case.address
        others = frozenset(map(hash, case.outward.keys() - variants.keys()))
        earlier = self._last_links.swap(page.pattern, others)
        has_results = len(others - (earlier or frozenset())) >= _RESULTS
        if case.fresh and not has_results:
            return False
        if level > 1 and variants and self._budgets.used(page.pattern, Trust.FILTERS):
            return True
        filters = Counter(self._filter_changed(page, to) for to in variants.values())
        del filters[None]
        if len(filters) < _SWITCHES and sum(count > 1 for count in filters.values()) < _CHOICES:
            return False
        # /docs/v2/ also offers names that stand elsewhere, but it lists nothing else.
        in_path = all(slot == SEGMENT for slot, _ in page.terms)
        return not in_path or level > 1 or len(others) >= _RESULTS

    def _filter_changed(self, page: Address, to: Address) -> Hashable:
        """The one filter in which `to` differs. Values that add up are a filter each."""
        added, removed = to.terms - page.terms, page.terms - to.terms
        if not added or len(removed) > 1:
            return None
        slot, _ = term = min(added)
        if slot == SEGMENT:
            return added if not removed and all(self._floats(to, t) for t in added) else None
        if len(added) > 1:
            return None
        return term if sum(name == slot for name, _ in to.terms) > 1 else slot

    def _note_depths(self, page: Address, variants: Mapping[str, Address]) -> None:
        for to in (page, *variants.values()):
            for slot, value in to.terms if to is page else to.terms - page.terms:
                if slot == SEGMENT and value != to.segments[0]:
                    key = hash((to.segments[0], value))
                    depths = self._depths.get(key) or frozenset()
                    if len(depths) < 2:
                        self._depths.swap(key, depths | {len(to.terms)})

    def _floats(self, address: Address, term: Term) -> bool:
        """A folder has one depth, while a filter in a path turns up at several."""
        return len(self._depths.get(hash((address.segments[0], term[1]))) or ()) > 1


def _varies(page: Address, to: Address) -> bool:
    """Whether `to` is `page` with a filter added, changed, dropped or moved."""
    if to.numbered and to.terms == page.terms:
        return False
    added, removed = to.terms - page.terms, page.terms - to.terms
    if to.pattern != page.pattern:
        return bool(page.terms) and not removed and len(added) <= 2
    if to.terms == page.terms:
        return to.series != page.series or "?" in to.pattern
    return len(added) <= 2 and len(removed) <= 1
