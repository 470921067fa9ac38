"""Whether a page without text of its own shows anything that its list has not shown yet."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.traps.address import Address
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_SHUFFLED = 8
"""Pages that showed a link for the second time. A list shows a post once and a menu always."""
_SAMPLES = 3


class Showing(NamedTuple):
    more: bool
    """It links to something that its list had not shown."""
    full: bool
    """It has about as many entries as the first pages of its list."""


@dataclass(slots=True)
class _Series:
    last_links: frozenset[int] = frozenset()
    pages: int = 0
    usual: int = 0
    """How many links changed from one to the next of its first pages."""
    repeats: Counter[str] = field(default_factory=Counter)
    """By section of the site, the pages that showed one of its links for the second time."""


class Lists:
    def __init__(self) -> None:
        self._series: Recent[str, _Series] = Recent(500)
        self._sightings: Recent[int, int] = Recent(100_000)
        self._fewest_filters: Recent[int, int] = Recent(50_000)

    def compare(self, case: Case, filters: int) -> Showing:
        """The store is no guide here: a sitemap or last night may have given it every post."""
        page = case.address
        links = {_identity(page, url, to): to for url, to in case.outward.items()}
        showing = self._compare_in_series(case, links)
        if not filters:
            return showing
        section = page.pattern.partition("?")[0]
        more = self._simplest(section, list(links), filters)
        if filters == 1:
            # A category or a tag, unless it changes nothing.
            more = self._simplest(section, [hash(frozenset(links))], filters) and showing.more
        return Showing(more, showing.full)

    def _simplest(self, section: str, keys: list[int], filters: int) -> bool:
        """Whether one of `keys` has only been seen through more filters than these."""
        found = False
        for key in keys:
            fewest = self._fewest_filters.get(key := hash((section, key)))
            if fewest is None or filters < fewest:
                self._fewest_filters.swap(key, filters)
                found = True
        return found

    def _compare_in_series(self, case: Case, links: dict[int, Address]) -> Showing:
        series = self._series.get(case.series) or _Series()
        self._series.swap(case.series, series)
        changed = links.keys() - series.last_links
        series.last_links = frozenset(links)
        if not case.was_barren:
            if 0 < series.pages <= _SAMPLES:
                series.usual = max(series.usual, len(changed))
            series.pages += 1

        new, repeated = set(), set()
        for link in changed:
            key, segments = hash((case.series, link)), links[link].segments
            section = segments[0] if len(segments) > 1 else ""
            sightings = self._sightings.get(key) or 0
            self._sightings.swap(key, sightings + 1)
            if sightings == 0:
                new.add(section)
            elif sightings == 1:
                repeated.add(section)
        series.repeats.update(repeated)
        # Beside a box of random posts, a full page of a list still changes more than an empty one.
        full = not case.address.period and len(changed) > 0.6 * series.usual > 0
        more = any(full or series.repeats[section] < _SHUFFLED for section in new)
        return Showing(more, full)


def _identity(page: Address, url: str, to: Address) -> int:
    return hash(to.tokenless if page.token and to.token == page.token else url)
