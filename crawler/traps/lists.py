"""Whether a page without text of its own shows anything that its list has not shown yet."""

from collections import Counter
from dataclasses import dataclass, field

from crawler.traps.address import Address
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_SHUFFLED = 8
"""Pages that showed a link for the second time. A list shows a post once and a menu always."""
_SAMPLES = 3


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

    def shows_more(self, case: Case, filters: int) -> bool:
        """The store is no guide here: a sitemap or last night may have given it every post."""
        page = case.address
        links = {_identity(page, url, to): to for url, to in case.outward.items()}
        in_series = self._new_in_series(page, links)
        if not filters:
            return in_series
        section = page.pattern.partition("?")[0]
        if filters == 1:
            # A category or a tag, unless it changes nothing.
            self._simplest(section, list(links), filters)
            return self._simplest(section, [hash(frozenset(links))], filters) and in_series
        return self._simplest(section, list(links), filters)

    def _simplest(self, section: str, keys: list[int], filters: int) -> bool:
        """Whether one of `keys` has only been seen through more filters than these."""
        found = False
        for key in keys:
            fewest = self._fewest_filters.get(key := hash((section, key)))
            if fewest is None or filters < fewest:
                self._fewest_filters.swap(key, filters)
                found = True
        return found

    def _new_in_series(self, page: Address, links: dict[int, Address]) -> bool:
        series = self._series.get(page.series) or _Series()
        self._series.swap(page.series, series)
        changed = links.keys() - series.last_links
        series.last_links = frozenset(links)
        if 0 < series.pages <= _SAMPLES:
            series.usual = max(series.usual, len(changed))
        series.pages += 1

        new, repeated = set(), set()
        for link in changed:
            key, segments = hash((page.series, link)), links[link].segments
            section = segments[0] if len(segments) > 1 else ""
            sightings = self._sightings.get(key) or 0
            self._sightings.swap(key, sightings + 1)
            if sightings == 0:
                new.add(section)
            elif sightings == 1:
                repeated.add(section)
        series.repeats.update(repeated)
        # Beside a box of random posts, a full page of a list still changes more than an empty one.
        is_full = not page.period and len(changed) > 0.6 * series.usual
        return any(is_full or series.repeats[section] < _SHUFFLED for section in new)


def _identity(page: Address, url: str, to: Address) -> int:
    return hash(to.tokenless if page.token and to.token == page.token else url)
