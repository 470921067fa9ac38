"""One suspicious page, while its links are sorted into those that lead out and those that don't."""

from collections.abc import Iterable
from typing import NamedTuple

from crawler.traps.address import Address, parse
from crawler.traps.budgets import Trust
from crawler.traps.visit import Visit


class Claim(NamedTuple):
    """Unknown links that one budget has to pay for."""

    scope: str
    trust: Trust
    urls: list[str]


class Case:
    def __init__(self, visit: Visit, fresh: bool, informed: bool) -> None:
        self.visit = visit
        self.address = parse(visit.url)
        self.fresh = fresh
        """Its own text counts as something new."""
        self.informed = informed
        """What this process has not seen yet may be taken as new to the site."""
        self.was_barren = bool(visit.before and visit.before[1])
        self.unknown = frozenset(visit.unknown)
        self.outward: dict[str, Address] = {
            url: parse(url) for url in visit.links() if url != visit.url
        }
        """The links that no rule has set aside."""
        self.series = self.address.series
        """The list that it is a page of."""
        self.loops = False
        """It answers at an address that grew out of its own links."""
        self.claims: list[Claim] = []

    def set_aside(self, urls: Iterable[str]) -> list[str]:
        """Stop counting `urls` as leading anywhere, and return those that are unknown."""
        return [url for url in list(urls) if self.outward.pop(url, None) and url in self.unknown]

    def claim(self, trust: Trust, urls: Iterable[str], scope: str | None = None) -> None:
        if unknown := self.set_aside(urls):
            self.claims.append(Claim(scope or self.address.pattern, trust, unknown))
