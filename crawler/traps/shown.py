"""What lists have linked to, so that a filtered list is not paged through for the same items."""

from collections import defaultdict
from collections.abc import Container, Iterable

from crawler.site.families import family_of, section_of
from crawler.site.filters import address_pieces, is_page_number, plain_title

_MOST_LINKS = 300_000
_LINKS_TO_A_GROUP = 10
"""A group takes as much memory as this many links."""


class ShownLinks:
    def __init__(self) -> None:
        self._links: defaultdict[tuple[str, ...], dict[int, set[int]]] = defaultdict(dict)
        """For each group of lists, by how much their addresses choose."""
        self._count = 0

    def make_room(self) -> None:
        if self._count > _MOST_LINKS:
            self._links.clear()
            self._count = 0

    def knows(self, url: str) -> bool:
        """Whether a list of its family was added."""
        return ("family", family_of(url)) in self._links

    def add(self, url: str, title: str, links: frozenset[int], is_listable: bool) -> set[int]:
        """Return the links that neither its family nor a list that it is a view of has shown."""
        path, _mark, query = url.partition("?")
        folders, section = _choices(address_pieces(path)), section_of(url)
        parameters = _choices(filter(None, query.split("&")))
        unshown = set(links)
        for group, narrowness, equals_count in (
            (("family", family_of(url)), 0, True),
            (("title", section, plain_title(title)), folders + parameters, False),
            (("section", section), parameters, not is_listable),
        ):
            self._count += _LINKS_TO_A_GROUP * (group not in self._links)
            by_narrowness = self._links[group]
            widths = range(narrowness + 1) if equals_count else _wider(narrowness, by_narrowness)
            for other, shown in by_narrowness.items():
                if other in widths:
                    unshown -= shown
            own = by_narrowness.setdefault(narrowness, set())
            self._count += len(links - own)
            own |= links
        return unshown


def _wider(narrowness: int, known: Container[int]) -> range:
    """One choice more than another list may be a category, which reaches further back.

    Two more are combined filters, if a single one has a list too.
    """
    return range(narrowness - 1 if narrowness - 1 in known else 0)


def _choices(pieces: Iterable[str]) -> int:
    return sum(not is_page_number(piece) for piece in pieces)
