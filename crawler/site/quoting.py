"""The slots in which lists repeat other pages. A forum's posts look the same, but are new."""

from collections import Counter
from collections.abc import Iterable

from crawler.page.blocks import TEASERS, Block

_LEAST_LEAD = 10
_MOST_SLOTS = 20_000


class QuotingSlots:
    def __init__(self, known: Iterable[int] = ()) -> None:
        self._leads = Counter(dict.fromkeys(known, 2 * _LEAST_LEAD))
        """Of the pages with teasers in a slot, how many more were barren than were new."""

    def add(self, page: list[Block], is_barren: bool) -> None:
        for block in page:
            if block.flags & TEASERS and len(self._leads) < _MOST_SLOTS:
                self._leads[block.slot] += 1 if is_barren else -1

    def slots(self, page: list[Block]) -> set[int]:
        """Whatever their flags say, since a list of one item does not show that it is a list."""
        return {block.slot for block in page if self._leads[block.slot] >= _LEAST_LEAD}

    def known(self) -> list[int]:
        return sorted(slot for slot, lead in self._leads.items() if lead >= _LEAST_LEAD)
