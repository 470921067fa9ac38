"""What many pages of a site share, and so is no page's own."""

from collections import Counter, defaultdict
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
_ENOUGH_OF_A_GROUP = 2000
_VOTES_OF_PROSE = 2
_VOTES_FOR_A_SIGN = 4


class SampledPage(NamedTuple):
    blocks: list[Block]
    """Without its noise."""
    links: tuple[int, ...]


class Template:
    def __init__(self, sample: list[SampledPage], start: list[Block]) -> None:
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
        # Where all pages have one title and a long footer, they only seem to be one page.
        everywhere = Counter(block.exact for page in sample for block in page.blocks)
        at_home = {block.exact for block in start}
        self.exact |= {hash for hash in at_home if 2 * everywhere[hash] > max(len(sample), 10)}
        # A list of one item does not show that it is a list.
        self.teaser_slots = {slot for slot, lead in teasers.items() if lead >= _SHARED_BY}
        self.links = {id for id, count in links.items() if count >= max(majority, _SHARED_BY)}
        self._idle_signs = self._signs_in_templates(pages)

    def _signs_in_templates(self, pages: list[SampledPage]) -> set[tuple[int, int]]:
        """Those that several pages show beside content of their own. A few forms may share one."""
        votes: Counter[tuple[int, int]] = Counter()
        for page in pages:
            signs = {(block.slot, block.masked) for block in page.blocks if block.flags & _SIGNS}
            own = [b for b in self.own(page.blocks) if not b.flags & _SIGNS] if signs else []
            has_prose = any(b.is_prose for b in own)
            votes.update(dict.fromkeys(signs, _VOTES_OF_PROSE if has_prose else int(bool(own))))
        least = min(_VOTES_FOR_A_SIGN, max(2, len(pages) - 1))
        return {sign for sign, count in votes.items() if count >= least}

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


def shared_links(pages: Iterable[tuple[str, Iterable[int]]], least: int) -> dict[str, set[int]]:
    """What most pages link to, in each group of at least `least`. Each page names its group."""
    sizes: Counter[str] = Counter()
    counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for group, links in pages:
        if sizes[group] < _ENOUGH_OF_A_GROUP:
            sizes[group] += 1
            counts[group].update(links)
    return {
        group: {id for id, count in linked.items() if 2 * count > sizes[group]}
        for group, linked in counts.items()
        if sizes[group] >= least
    }


def _identity(page: list[Block]) -> tuple[int, ...]:
    titles = [block.exact for block in page if block.flags & blocks.TITLE]
    longest = max(page, key=lambda block: (block.length, block.exact), default=None)
    return (*titles, longest.exact if longest else 0)
