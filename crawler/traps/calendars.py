"""Dates that lead to more dates."""

from collections import defaultdict

from crawler.traps.address import DAYS, MONTHS, Address
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_GRID = 4
"""A month that links to fewer days has picked those on which something happens."""
_HOLLOW = 45
"""Days in a row with nothing new, after which the days of a grid need trust."""


class Calendars:
    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._offered: Recent[int, bool] = Recent(20_000)
        self._empty_days: Recent[str, int] = Recent(1_000)

    def note(self, page: Address, barren: bool) -> None:
        if page.period == DAYS:
            run = self._empty_days.get(page.pattern) or 0
            self._empty_days.swap(page.pattern, run + 1 if barren else 0)

    def sort(self, case: Case) -> None:
        page = case.address
        if not page.period:
            return
        self._offered.swap(hash(page.series), True)
        by_series: dict[str, list[str]] = defaultdict(list)
        for url, to in case.outward.items():
            if to.period:
                by_series[to.series].append(url)
        goes_on = any(
            case.outward[url].period == MONTHS for url in case.unknown & case.outward.keys()
        )
        for series, urls in by_series.items():
            offered = self._offered.swap(hash(series), True)
            to = case.outward[urls[0]]
            if not offered and case.informed and len(urls) == 1:
                continue  # More than its date is new, as in ?month=5&event=81.
            if page.period == MONTHS and to.period == DAYS:
                self._sort_days(case, urls, to.pattern, goes_on)
            elif case.fresh:
                case.set_aside(urls)
            else:
                case.claim(Trust.DAYS if to.period == DAYS else Trust.MONTHS, urls)

    def _sort_days(self, case: Case, urls: list[str], pattern: str, goes_on: bool) -> None:
        month = case.address.pattern
        if case.visit.before:
            hollow = self._budgets.is_trap(month)
        else:
            # Months that an index lists are finite, whatever their days hold.
            endless = goes_on or self._budgets.used(month, Trust.MONTHS) > 0
            hollow = endless and (self._empty_days.get(pattern) or 0) >= _HOLLOW
        if hollow and len(case.unknown.intersection(urls)) >= _GRID:
            case.claim(Trust.DAYS, urls)
        else:
            case.set_aside(urls)
