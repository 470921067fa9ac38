"""What changes on a page although nobody edited it."""

from collections import Counter
from collections.abc import Collection, Mapping

from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.page.model import Page
from crawler.site.families import family_of
from crawler.store.second_looks import SecondLook

_NOTHING: frozenset[int] = frozenset()


class Noise:
    def __init__(self, looks: Mapping[str, SecondLook], restless: Collection[int] = ()) -> None:
        """`restless` slots changed by themselves from one night to another."""
        self.looks = looks
        self._anywhere = _NOTHING.union(restless, *(look.noisy_slots for look in looks.values()))
        self._random_links = max((look.random_links for look in looks.values()), default=0)

    def slots(self, url: str, page: list[Block]) -> frozenset[int]:
        """What is noise elsewhere is noise here too, unless it is this page's longest text."""
        if not (noisy := self._anywhere.intersection([block.slot for block in page])):
            return noisy
        longest = max(page, key=_weight)
        look = self.looks.get(family_of(url))
        if longest.slot in noisy and not (look and longest.slot in look.noisy_slots):
            return noisy - {longest.slot}
        return noisy

    def random_links(self, url: str) -> int:
        """How many of the page's links may be others at the next request."""
        look = self.looks.get(family_of(url)) if self._random_links else None
        return look.random_links if look else 0


def noisy_slots(first: Page, second: Page) -> frozenset[int] | None:
    """The slots that differ. None if the second is another kind of page."""
    before, after = first.content.by_slot(), second.content.by_slot()
    if 2 * len(before.keys() & after.keys()) < len(before.keys() | after.keys()):
        return None
    noisy = set(before.keys() ^ after.keys())
    for slot in before.keys() & after.keys():
        (block, texts), (other, other_texts) = before[slot], after[slot]
        changed = (Counter(texts) - Counter(other_texts)).total()
        # One counter among many texts in a slot must not hide the others.
        if block.exact != other.exact and (2 * changed >= len(texts) or not changed):
            noisy.add(slot)
    return frozenset(noisy)


def main_slot(page: Page) -> int | None:
    own = [block for block in page.content.blocks if not block.flags & blocks.TEASERS]
    return max(own, key=_weight).slot if own else None


def _weight(block: Block) -> tuple[int, int]:
    return 0 if block.flags & (blocks.TITLE | blocks.TEASERS) else block.length, block.slot
