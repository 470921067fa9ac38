"""What lists have linked to, so that a filtered list is not paged through for the same items."""

from collections import defaultdict
from collections.abc import Iterable

from crawler.site.families import family_of, section_of
from crawler.site.filters import address_pieces, is_page_number, plain_title

_MOST_LINKS = 600_000
_COMBINED = 2
"""Parameters more than a wider list has. One more may well be a category."""


class ShownLinks:
    def __init__(self) -> None:
        self._links: defaultdict[tuple[str, ...], dict[int, set[int]]] = defaultdict(dict)
        """For each group of lists, by how much their addresses choose."""
        self._count = 0

    def knows(self, url: str) -> bool:
        """Whether a list of its family was added."""
        return ("family", family_of(url)) in self._links

    def add(self, url: str, title: str, links: frozenset[int], is_listable: bool) -> set[int]:
        """Return the links that neither its family nor a list that it is a view of has shown."""
        if self._count > _MOST_LINKS:
            self._links.clear()
            self._count = 0
        path, _mark, query = url.partition("?")
        folders, section = _choices(address_pieces(path)), section_of(url)
        parameters = _choices(filter(None, query.split("&")))
        unshown = set(links)
        for group, narrowness, margin in (
            (("family", family_of(url)), 0, 0),
            (("title", section, plain_title(title)), folders + parameters, 1),
            (("section", section), parameters, _COMBINED if is_listable else 0),
        ):
            by_narrowness = self._links[group]
            for other, shown in by_narrowness.items():
                if other <= narrowness - margin:
                    unshown -= shown
            own = by_narrowness.setdefault(narrowness, set())
            self._count += len(links - own)
            own |= links
        return unshown


def _choices(pieces: Iterable[str]) -> int:
    return sum(not is_page_number(piece) for piece in pieces)
