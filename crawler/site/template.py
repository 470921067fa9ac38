"""What many pages of a site share, and so is no page's own."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crawler.page import blocks
from crawler.page.blocks import Block

SUBSTANTIAL = 100
"""Characters of a page's own text."""

_SHARED_BY = 3
_PROSE_SHARED_BY = 6
"""More, because an article's print version and later pages may repeat its text."""
_SIGNS = blocks.PASSWORD | blocks.SAYS_GONE | blocks.SAYS_EMPTY
_PROSE_OR_SIGN = blocks.LONG | blocks.TEASERS | _SIGNS


class SampledPage(NamedTuple):
    blocks: list[Block]
    """Without its noise."""
    links: tuple[int, ...]


class Template:
    def __init__(self, sample: Iterable[SampledPage]) -> None:
        # One page under several addresses counts once.
        pages = list({_identity(page.blocks): page for page in sample}.values())
        majority = max(2, len(pages) // 2 + 1)
        exact: Counter[tuple[int, int]] = Counter()
        masked: Counter[tuple[int, int]] = Counter()
        links: Counter[int] = Counter()
        teasers: Counter[int] = Counter()
        for page in pages:
            for block in page.blocks:
                teasers[block.slot] += 1 if block.flags & blocks.TEASERS else -1
            exact.update({(block.exact, block.flags & blocks.LONG) for block in page.blocks})
            masked.update({(block.masked, block.flags & blocks.LONG) for block in page.blocks})
            links.update(page.links)
        least = {0: min(_SHARED_BY, majority), blocks.LONG: min(_PROSE_SHARED_BY, majority)}
        self.exact = {hash for (hash, kind), count in exact.items() if count >= least[kind]}
        self.masked = {hash for (hash, kind), count in masked.items() if count >= least[kind]}
        self.masked.add(0)
        # A list of one item does not show that it is a list.
        self.teaser_slots = {slot for slot, lead in teasers.items() if lead >= _SHARED_BY}
        self.links = {id for id, count in links.items() if count >= max(majority, _SHARED_BY)}
        signs = Counter(
            (block.slot, block.masked)
            for page in pages
            if any(b.flags & _PROSE_OR_SIGN == blocks.LONG for b in self.own(page.blocks))
            for block in page.blocks
            if block.flags & _SIGNS
        )
        # Not on one page alone: a sign-in page may have a paragraph of its own.
        self._idle_signs = {sign for sign, count in signs.items() if count > 1}

    def own(self, page: list[Block]) -> list[Block]:
        """Less the title, and less what others say too but for a date or their own address."""
        exact, masked, teasers = self.exact, self.masked, self.teaser_slots
        return [
            block._replace(flags=block.flags | blocks.TEASERS) if block.slot in teasers else block
            for block in page
            if block.exact not in exact
            and (block.masked not in masked or block.flags & blocks.PRICE)
            and not block.flags & blocks.TITLE
        ]

    def signs(self, page: list[Block]) -> int:
        """A sign-in box or a "no comments" that full pages show too says nothing of this one."""
        signs = 0
        for block in page:
            if block.flags & _SIGNS and (block.slot, block.masked) not in self._idle_signs:
                signs |= 0 if block.flags & blocks.TEASERS else block.flags
        return signs & _SIGNS


def _identity(page: list[Block]) -> tuple[int, ...]:
    titles = [block.exact for block in page if block.flags & blocks.TITLE]
    longest = max(page, key=lambda block: (block.length, block.exact), default=None)
    return (*titles, longest.exact if longest else 0)
