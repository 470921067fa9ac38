"""How many links are followed on trust, counted over all nights and workers.

A pattern's own row counts the links refused in it. What was admitted is counted in one row for
each kind of link, named "PATTERN KIND"; those rows refuse nothing, so users never see them.
"""

from collections.abc import Mapping
from enum import Enum


class Trust(Enum):
    """A kind of link that may lead nowhere: its name, its limit, and what a real find earns."""

    MONTHS = "months", 150, 75
    DAYS = "days", 100, 100
    PAGES = "pages", 150, 1
    STEPS = "steps", 150, 10
    BRANCHES = "branches", 300, 2
    FILTERS = "filters", 30, 1
    TOKENS = "tokens", 60, 10
    LOOPS = "loops", 8, 0

    def __init__(self, label: str, limit: int, reward: int) -> None:
        self.label = label
        self.limit = limit
        self.reward = reward


class Budgets:
    def __init__(self) -> None:
        self._totals: dict[str, tuple[int, int]] = {}
        self._spent: dict[str, tuple[int, int]] = {}
        self.watched: tuple[str, ...] = ()
        """How the paths start in which trust is spent."""

    def load(self, totals: Mapping[str, tuple[int, int]]) -> None:
        self._totals = dict(totals)
        for row, counts in self._spent.items():
            _add(self._totals, row, *counts)
        self.watched = tuple({_start(row) for row, (used, _) in self._totals.items() if used > 0})

    def take_spent(self) -> dict[str, tuple[int, int]]:
        spent, self._spent = self._spent, {}
        return spent

    def used(self, scope: str, trust: Trust) -> int:
        return max(0, self._totals.get(f"{scope} {trust.label}", (0, 0))[0])

    def room(self, scope: str, trust: Trust) -> int:
        return max(0, trust.limit - self.used(scope, trust))

    def spend(self, scope: str, trust: Trust, links: int) -> None:
        if links:
            self._count(f"{scope} {trust.label}", links, 0)
            if (start := _start(scope)) not in self.watched:
                self.watched += (start,)

    def reward(self, scope: str, trust: Trust) -> None:
        if earned := min(self.used(scope, trust), trust.reward):
            self._count(f"{scope} {trust.label}", -earned, 0)

    def refuse(self, pattern: str, links: int) -> None:
        self._count(pattern, 0, links)

    def is_trap(self, pattern: str) -> bool:
        return self._totals.get(pattern, (0, 0))[1] > 0

    def _count(self, row: str, admitted: int, refused: int) -> None:
        _add(self._totals, row, admitted, refused)
        _add(self._spent, row, admitted, refused)


def _add(rows: dict[str, tuple[int, int]], row: str, admitted: int, refused: int) -> None:
    earlier = rows.get(row, (0, 0))
    rows[row] = (earlier[0] + admitted, earlier[1] + refused)


def _start(row: str) -> str:
    """A session parameter's scope is its name, and that may follow any path."""
    return row.partition(" ")[0].partition("*")[0].rstrip("?") if row.startswith("/") else "/"
