"""Finds the page number among a list's filters, where it goes by a name that we don't know."""

from collections.abc import Mapping

from crawler.traps.address import Address
from crawler.traps.case import Case
from crawler.traps.memory import Recent


class Pagers:
    def __init__(self) -> None:
        self._is_named: Recent[str, bool] = Recent(1_000)
        self._slots: Recent[str, set[str]] = Recent(1_000)

    def find(self, case: Case, variants: Mapping[str, Address]) -> tuple[bool, list[str]]:
        """Whether one of the page's terms is its number, and the links that count that up."""
        page = case.address
        if page.numbered or any(to.numbered for to in case.outward.values()):
            self._is_named.swap(page.pattern, True)
        if self._is_named.get(page.pattern):
            return False, []
        values = dict(page.terms)
        added = {url: to.terms - page.terms for url, to in variants.items()}
        offered = set().union(*added.values())
        # A filter offers its first value too, while a first page does not offer itself.
        slots = {s for s, v in offered if v == "2" and s not in values and (s, "1") not in offered}
        slots |= self._slots.get(page.pattern) or set()
        self._slots.swap(page.pattern, slots)
        following = {
            (slot, str(int(value) + 1))
            for slot in slots or (() if case.visit.before else values)
            if (value := values.get(slot, "1")).isdecimal() and len(value) < 10
        }
        links = [url for url, terms in added.items() if len(terms) == 1 and terms <= following]
        return not slots.isdisjoint(values), links
