"""Random tokens that give the same pages a new address at every request."""

from collections import Counter, defaultdict

from crawler.traps.address import Address, is_incidental
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_NAMES = 3
"""This many links that differ only in their tokens use them to name different pages."""


class Sessions:
    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._offered: Recent[int, bool] = Recent(50_000)
        self._sketches: Recent[int, int] = Recent(10_000)

    def note(self, page: Address, sketch: int) -> None:
        """Another text behind another token shows that the tokens mean something."""
        if page.token:
            self._offered.swap(hash(page.tokenless), True)
            if self._sketches.swap(hash(page.tokenless), sketch) not in (None, sketch):
                self._budgets.reward(page.token[0], Trust.TOKENS)

    def is_proven(self, page: Address) -> bool:
        return page.token is not None and not self._budgets.room(page.token[0], Trust.TOKENS)

    def sort(self, case: Case) -> None:
        by_place: dict[str, dict[str, Address]] = defaultdict(dict)
        for url, to in case.outward.items():
            if to.token and to.token != case.address.token:
                by_place[to.token[0]][url] = to
        for place, links in by_place.items():
            copies = Counter(to.tokenless for to in links.values())
            new = {page for page in copies if not self._offered.swap(hash(page), True)}
            again = [
                url
                for url, to in links.items()
                if copies[to.tokenless] < _NAMES
                and not (to.tokenless in new and self._may_add(case))
            ]
            if self._carries_session(case, place, links):
                case.claim(Trust.TOKENS, again, scope=place)
            elif is_incidental(place):
                # A cache buster or a form's token: worth a request, but no find.
                case.set_aside(again)

    def _carries_session(self, case: Case, place: str, links: dict[str, Address]) -> bool:
        stands_alike = case.address.token is not None and case.address.token[0] == place
        proven = not self._budgets.room(place, Trust.TOKENS)
        if case.visit.before:
            # Tokens that name pages would be the same as last night.
            return (proven or is_incidental(place)) and case.unknown >= links.keys()
        if case.fresh:
            return stands_alike and proven and len({to.shape for to in links.values()}) > 1
        return stands_alike

    @staticmethod
    def _may_add(case: Case) -> bool:
        """No token is in the store twice, so only a change of text hints at a new page."""
        return case.visit.before is None or case.visit.before[0] != case.visit.sketch
