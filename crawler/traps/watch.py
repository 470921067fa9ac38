"""Decides, page by page, which new links lead only further into a trap.

A page is barren if neither its text nor its links give anything new. Links that only vary a
barren page's own address are followed on trust, which runs out unless real finds renew it.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from crawler.traps.address import DAYS, Address, parse, pattern_of
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.calendars import Calendars
from crawler.traps.case import Case, Claim
from crawler.traps.filters import Filters
from crawler.traps.lists import Lists, Showing
from crawler.traps.loops import Loops
from crawler.traps.memory import Recent
from crawler.traps.sessions import Sessions
from crawler.traps.steps import sort_steps
from crawler.traps.visit import TrapFinding, Visit

__all__ = ["TrapFinding", "TrapWatch", "Visit", "pattern_of"]

_SOUND = TrapFinding(None, ())
_WORD_END = re.compile(r"[-_,+.]")
_ITEM = re.compile(r"([A-Za-z]+[-_]\d+)(?:\.\w+)?")
_MANY_VARIANTS = 4
_INFORMED = 10
"""Pages of a pattern after which this process knows what they usually link to."""
_LONGEST_RUN = {Trust.PAGES: 30, Trust.STEPS: 150}
"""Barren pages in a row, so that one endless list cannot live on the finds of its neighbours."""


class TrapWatch:
    def __init__(self, allowed: Callable[[str], bool]) -> None:
        self._allowed = allowed
        self._budgets = Budgets()
        self._sketches: Recent[int, bool] = Recent(50_000)
        self._examined: Recent[str, int] = Recent(5_000)
        self._barren_runs: Recent[str, int] = Recent(5_000)
        self._loops = Loops(self._budgets)
        self._sessions = Sessions(self._budgets)
        self._calendars = Calendars(self._budgets)
        self._filters = Filters(self._budgets)
        self._lists = Lists()

    def load(self, budgets: Mapping[str, tuple[int, int]]) -> None:
        """Take the store's totals of links admitted and refused."""
        self._budgets.load(budgets)

    def take_spent(self) -> dict[str, tuple[int, int]]:
        """What to add to those totals. A reward for a find is a negative number."""
        return self._budgets.take_spent()

    def see(self, visit: Visit) -> TrapFinding:
        url, before = visit.url, visit.before
        fresh = not self._sketches.swap(visit.sketch, True) and not visit.unlistable
        if before and before[1] and before[0] == visit.sketch:
            fresh = False  # Last night it was not the first with this text.
        suspect = (
            not fresh
            or (before is not None and bool(before[1] or visit.unknown))
            or (bool(visit.unknown) and _offers_variants(visit))
        )
        if not suspect and not url.startswith(self._budgets.watched, url.find("/", 8)):
            return _SOUND
        if self._allowed(url):
            return _SOUND
        page = parse(url)
        self._sessions.note(page, visit.sketch)
        if before and not before[1] and not visit.unknown:
            # Its verdict stands, but it shows what the rest of a trap has to be compared with.
            suspect = self._budgets.is_trap(page.pattern) and not fresh
        if suspect or self._filters.are_known(page) or self._sessions.is_proven(page):
            return self._examine(visit, page, fresh)
        self._barren_runs.swap(page.series, 0)
        self._record(page, barren=False, found=before is None)
        return _SOUND

    def _examine(self, visit: Visit, page: Address, fresh: bool) -> TrapFinding:
        examined = self._examined.get(page.pattern) or 0
        self._examined.swap(page.pattern, examined + 1)
        was_trap = visit.before is not None and self._budgets.is_trap(page.pattern)
        case = Case(visit, fresh, informed=not was_trap or examined >= _INFORMED)
        self._loops.sort(case)
        self._sessions.sort(case)
        self._calendars.sort(case)
        filters = self._filters.sort(case)
        sort_steps(case)

        found = not case.unknown.isdisjoint(case.outward)
        showing = self._lists.compare(case, filters)
        barren = not found and _is_barren(case, showing, filters)
        run = (self._barren_runs.get(case.series) or 0) + 1 if barren else 0
        self._barren_runs.swap(case.series, run)
        self._record(page, barren, found or (case.fresh and not visit.before), filters)

        # Trust that is left over from an earlier night would make the trap grow.
        closed = was_trap and (barren or visit.before == (visit.sketch, None))
        refused: set[str] = set()
        for claim in case.claims:
            if barren or not _is_vouched_for(claim, page):
                spent = closed or run > _LONGEST_RUN.get(claim.trust, run)
                refused.update(self._settle(claim, page, spent))
        return TrapFinding(page.pattern if barren else None, refused)

    def _record(self, page: Address, barren: bool, found: bool, filters: int = 0) -> None:
        self._calendars.note(page, barren)
        if found:
            for trust in _earned_by(page, filters):
                self._budgets.reward(page.pattern, trust)

    def _settle(self, claim: Claim, page: Address, spent: bool) -> list[str]:
        """Pay for as many links as the budget allows, and return the rest."""
        scope, trust, urls = claim
        urls = [url for url in urls if not self._allowed(url)]
        room = 0 if spent else self._budgets.room(scope, trust)
        if room and trust is Trust.BRANCHES:
            self._budgets.spend(scope, trust, 1)  # However wide a hub is, it is followed whole.
            return []
        self._budgets.spend(scope, trust, min(room, len(urls)))
        refused = urls[room:]
        patterns = Counter(map(pattern_of, refused))
        if refused and trust is not Trust.TOKENS:
            patterns[page.pattern] = len(refused)
        for pattern, count in patterns.items():
            self._budgets.refuse(pattern, count)
        return refused


def _offers_variants(visit: Visit) -> bool:
    """A quick test for new links that build on the page's own address."""
    path = visit.url.partition("?")[0]
    name = path.rstrip("/").rpartition("/")[2]
    if path.count(f"/{name}/") > 1:
        return True
    if len(visit.unknown) < _MANY_VARIANTS:
        return False
    is_root = path.count("/") == 3 and path.endswith("/")
    if item := _ITEM.fullmatch(name):  # To story-5.html, story-6.html is no variant.
        stem = item[1]
    else:
        stem = path + "?" if is_root else _WORD_END.split(name, maxsplit=1)[0]
    return sum(stem in link for link in visit.unknown) >= _MANY_VARIANTS


def _is_barren(case: Case, showing: Showing, filters: int) -> bool:
    """Last night's verdict stands unless the page changed, as this process has less to go by."""
    before = case.visit.before
    if before and not before[1]:
        return False
    if before and filters:
        return True
    if before and before[0] == case.visit.sketch:
        return not (showing.more and showing.full and case.address.numbered)  # The list has grown.
    return case.loops or not (case.fresh or showing.more)


def _is_vouched_for(claim: Claim, page: Address) -> bool:
    """Whether a page that gave something new passes these links for free."""
    if claim.trust is Trust.DAYS:
        return page.period == DAYS
    return claim.trust in (Trust.MONTHS, Trust.PAGES, Trust.STEPS, Trust.BRANCHES)


def _earned_by(page: Address, filters: int) -> tuple[Trust, ...]:
    if page.period:
        return (Trust.MONTHS, Trust.DAYS) if page.period == DAYS else (Trust.MONTHS,)
    if filters > 1:
        return (Trust.FILTERS,)
    return (Trust.PAGES,) if page.numbered else (Trust.STEPS, Trust.BRANCHES)
