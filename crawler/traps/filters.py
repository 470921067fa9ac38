"""Filters that combine: a few lists seen through more addresses than anyone could request."""

from collections import Counter
from collections.abc import Collection, Hashable

from crawler.traps.address import SEGMENT, Address
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.case import Case
from crawler.traps.memory import Recent
from crawler.traps.pagers import Pagers
from crawler.traps.path_options import PathOptions

_CHOICES = 3
"""Filters with several values each, from which on a page counts as a filtered view."""
_SWITCHES = 5
"""The same for filters that are on or off."""
_RESULTS = 3


class Filters:
    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._path_options = PathOptions()
        self._offered: Recent[int, bool] = Recent(50_000)
        self._sections: Recent[str, bool] = Recent(1_000)
        self._pagers = Pagers()
        self._last_links: Recent[str, frozenset[int]] = Recent(200)

    def are_known(self, page: Address) -> bool:
        """Whether filters were found on pages like this one, or on it with a query."""
        patterns = (page.pattern, page.pattern + "?*")
        return any(self._budgets.used(pattern, Trust.FILTERS) for pattern in patterns)

    def sort(self, case: Case) -> int:
        """Return the number of filters that the page applies; 0 if it is no filtered view."""
        page = case.address
        variants = {url: to for url, to in case.outward.items() if _varies(page, to)}
        if page.period or not variants:
            return 0
        known = self._budgets.used(page.pattern, Trust.FILTERS) > 0
        applied, offered = self._path_options.learn(page, variants.values(), known)
        section = page.pattern.partition("?")[0]
        # On a later night, the first pages of a section cannot tell new values from refused ones.
        is_first = not self._sections.swap(section, True)
        blind = not case.informed and (is_first or case.was_barren)
        untried = {url for url, to in variants.items() if self._is_new(case, to) and not blind}
        for term in page.terms:
            self._offered.swap(hash((section, *term)), True)
        named = sum(slot != SEGMENT for slot, _ in page.terms)
        level = named + len(applied)
        results = self._count_results(case, variants, applied)
        unknown = len(case.unknown & variants.keys()) if case.visit.before else 0
        refused_before = unknown > 0 and (
            not blind or (len(page.terms) > 1 and unknown >= _SWITCHES)
        )
        if not (known and (refused_before or (level > 1 and not case.fresh))):
            # Text may differ from view to view, but only because the results do.
            # And /docs/v2/ looks like a filter in a path, but has no results.
            needs_results = case.fresh or (level == 1 and not named and not known)
            if not level or (needs_results and results < (1 if known else _RESULTS)):
                return 0
            if not _offers_filters(page, variants.values(), offered, known):
                return 0
        has_number, next_pages = self._pagers.find(case, variants)
        level -= has_number
        if level <= 2:
            case.claim(Trust.PAGES, next_pages)
        case.claim(Trust.FILTERS, (url for url in variants if url not in untried))
        case.fresh = False
        return max(level, 1)

    def _count_results(self, case: Case, variants: Collection[str], applied: set[str]) -> int:
        """Links that the pattern's last page did not have, and that don't repeat its path."""
        others = [url for url in case.outward if url not in variants]
        earlier = self._last_links.swap(case.address.pattern, frozenset(map(hash, others)))
        if earlier is None and applied:
            return 0
        return sum(
            hash(url) not in (earlier or ()) and not any(name in url for name in applied)
            for url in others
        )

    def _is_new(self, case: Case, to: Address) -> bool:
        """Each value is tried once, unless it only moves a slider on a page without text."""
        page, section = case.address, to.pattern.partition("?")[0]
        new = [
            slot
            for slot, value in to.terms - page.terms
            if not self._offered.swap(hash((section, slot, value)), True)
        ]
        if not new:
            return False
        return case.fresh or SEGMENT in new or not {slot for slot, _ in page.terms} >= set(new)


def _varies(page: Address, to: Address) -> bool:
    """Whether `to` is `page` with a filter added, changed, dropped or moved."""
    if to.terms == page.terms:
        return to.pattern == page.pattern and not to.numbered
    added, removed = to.terms - page.terms, page.terms - to.terms
    if to.pattern != page.pattern:
        return bool(page.terms) and not removed and len(added) <= 2
    return len(added) <= 2 and len(removed) <= 1


def _offers_filters(
    page: Address, variants: Collection[Address], in_path: set[str], known: bool
) -> bool:
    # A path with one segment replaced is as a rule just a neighbour.
    filters = Counter(
        _filter_changed(page, to, in_path if known or page.terms < to.terms else set())
        for to in variants
    )
    del filters[None]
    return len(filters) >= _SWITCHES or sum(count > 1 for count in filters.values()) >= _CHOICES


def _filter_changed(page: Address, to: Address, in_path: set[str]) -> Hashable:
    """The one filter in which `to` differs. Values that add up are a filter each."""
    added = to.terms - page.terms
    if not added:
        return None
    slot, _ = term = min(added)
    if slot == SEGMENT:
        return added if all(value in in_path for _, value in added) else None
    if len(added) > 1:
        return None
    return term if sum(name == slot for name, _ in to.terms) > 1 else slot
