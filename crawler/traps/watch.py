"""Decides, page by page, which new links lead only further into a trap."""

from collections.abc import Callable, Mapping

from crawler.traps.address import pattern_of
from crawler.traps.visit import Finding, Visit

__all__ = ["Finding", "TrapWatch", "Visit", "pattern_of"]


class TrapWatch:
    def __init__(self, allowed: Callable[[str], bool]) -> None:
        self._allowed = allowed
        self._sketches: set[int] = set()
        self._totals: dict[str, tuple[int, int]] = {}
        self._spent: dict[str, tuple[int, int]] = {}

    def see(self, visit: Visit) -> Finding:
        fresh = visit.sketch not in self._sketches
        self._sketches.add(visit.sketch)
        if (fresh and not (visit.before and visit.before[1])) or self._allowed(visit.url):
            return Finding(None, ())
        pattern = pattern_of(visit.url)
        if any(pattern_of(link) != pattern for link in visit.unknown):
            return Finding(None, ())
        admitted, refused = self._spent.get(pattern, (0, 0))
        room = max(0, 150 - admitted - self._totals.get(pattern, (0, 0))[0])
        over = visit.unknown[room:]
        self._spent[pattern] = (admitted + len(visit.unknown) - len(over), refused + len(over))
        return Finding(pattern, over)

    def load(self, budgets: Mapping[str, tuple[int, int]]) -> None:
        self._totals = dict(budgets)

    def take_spent(self) -> dict[str, tuple[int, int]]:
        spent, self._spent = self._spent, {}
        return spent
