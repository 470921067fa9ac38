"""Tells an edit of a page from what changed around it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.site.template import Template

_LEAST_PAGES = 3
_LEAST_SHARE = 0.25
_COUNTING_SHARE = 0.1
_FURNITURE = re.compile(r"(?:^|> )(?:aside|nav|footer)\b")
_BESIDE_THE_TEXT = blocks.TEASERS | blocks.COMMENT


class Revision(NamedTuple):
    before: list[Block]
    after: list[Block]


class Edits:
    def __init__(
        self, template: Template, checked: Iterable[Revision], name_of: Callable[[int], str]
    ) -> None:
        """`checked` is a sample of the pages that this run requested, changed or not."""
        self._template, self._name_of = template, name_of
        having: Counter[int] = Counter()
        changed: Counter[int] = Counter()
        rewritten: Counter[int] = Counter()
        counted: Counter[int] = Counter()
        differences: Counter[tuple[int, int]] = Counter()
        peers: Counter[int | None] = Counter()
        templates: defaultdict[int, set[int | None]] = defaultdict(set)
        for before, after in checked:
            old, new = ({block.slot: block for block in page} for page in (before, after))
            main = self._main(after)
            peers[main and main.slot] += 1
            having.update(old.keys() | new.keys())
            differing = [s for s in old.keys() | new.keys() if _text(old, s) != _text(new, s)]
            for slot in differing:
                changed[slot] += 1
                templates[slot].add(main and main.slot)
                block = new.get(slot)
                if block and slot in old and block.flags & blocks.LONG:
                    differences[_difference(old[slot], block)] += 1
                is_text = block and (
                    block.flags & (blocks.PRICE | blocks.TITLE) or _is_beside(block, main)
                )
                if block and slot in old and not is_text:
                    is_count = old[slot].masked == block.masked and not block.flags & blocks.LONG
                    counted[slot] += is_count
                    rewritten[slot] += not _is(block, main) and block.exact not in template.exact
        # A slot that only the edited pages have, such as a new quotation, changes on all of them.
        self._sweeping = {
            slot
            for slot, count in changed.items()
            if _is_most(count, having[slot])
            and count >= _LEAST_SHARE * sum(peers[each] for each in templates[slot])
        }
        self._shared_differences = {
            (slot, difference)
            for (slot, difference), count in differences.items()
            if count >= _LEAST_PAGES and 2 * count > having[slot]
        }
        self.restless = {
            slot
            for slot, pages in having.items()
            if counted[slot] >= max(_LEAST_PAGES, _COUNTING_SHARE * pages)
            or (slot in self._sweeping and rewritten[slot] >= max(_LEAST_PAGES, pages / 2))
        }
        """The slots that keep changing by themselves, which is worth remembering."""

    def edited_slot(self, revision: Revision, noise: frozenset[int]) -> int | None:
        before, after = (
            [block for block in page if block.slot not in noise or block.flags & blocks.PRICE]
            for page in revision
        )
        old_texts, new_texts = ({block.exact for block in page} for page in revision)
        old_slots, new_slots = ({block.slot for block in page} for page in revision)
        shared, main = self._template.exact, self._main(after)
        if 2 * len(old_slots & new_slots) < len(old_slots) and not (
            old_slots - new_slots
        ).isdisjoint(self._sweeping):
            return None  # A new theme may cut the same text into other blocks.
        for block in sorted(after, key=lambda block: -block.length):
            if block.exact in old_texts or self._is_shared_change(block, before):
                continue
            if block.flags & blocks.TITLE and self._keeps_headline(after, old_texts):
                continue  # Only the site's name or keywords around it have changed.
            if (
                block.flags & blocks.PRICE
                and block.slot in old_slots
                and not block.flags & blocks.TEASERS
            ):
                if block.exact not in shared or block.slot not in self._sweeping:
                    return block.slot
            elif _is_beside(block, main) and not _is(block, main) and self._counts(block):
                return block.slot  # Even if other pages were given the same correction.
            elif block.exact in shared:
                continue
            elif _is(block, main):
                if block.slot in old_slots or block.slot not in self._sweeping:
                    return block.slot
            elif self._counts(block) and not self._only_counted(block, before, main):
                return block.slot
        for block in self._template.own(before):
            is_gone = block.slot not in new_slots and block.exact not in new_texts
            matters = block.flags & (blocks.LONG | blocks.PICTURE) or _is_beside(block, main)
            if is_gone and matters and self._counts(block):
                return block.slot
        return None

    def _keeps_headline(self, page: list[Block], old_texts: set[int]) -> bool:
        kept = {block.exact for block in page if block.flags & blocks.HEADLINE} & old_texts
        return not kept <= self._template.exact

    def _is_shared_change(self, block: Block, before: list[Block]) -> bool:
        """Whether only a paragraph changed that most pages have in the midst of their own."""
        old = (each for each in before if each.slot == block.slot)
        return any(_difference(each, block) in self._shared_differences for each in old)

    def _only_counted(self, block: Block, before: list[Block], main: Block | None) -> bool:
        """Beside an article, a number that moves is a counter, and a linked picture a thumbnail."""
        if main is None or not main.flags & blocks.LONG or block.flags & blocks.TITLE:
            return False
        name = self._name_of(block.slot)
        if block.flags & blocks.PICTURE:
            return name.endswith(" > a > img") and not name.startswith(self._name_of(main.slot))
        is_same = any((old.slot, old.masked) == (block.slot, block.masked) for old in before)
        return is_same and not block.flags & blocks.LONG and "price" not in name.lower()

    def _counts(self, block: Block) -> bool:
        is_noise = block.slot in self._sweeping or block.slot in self.restless
        # A run that reads few pages cannot learn this, so a short text here is taken on its tag.
        is_noise |= not block.flags & blocks.LONG and bool(
            _FURNITURE.search(self._name_of(block.slot))
        )
        # Paragraphs with links in them look like teasers too, but not on page after page.
        is_prose = block.flags & blocks.LONG and block.slot not in self._template.teaser_slots
        return not is_noise and not block.flags & (blocks.COMMENT if is_prose else _BESIDE_THE_TEXT)

    def _main(self, page: list[Block]) -> Block | None:
        """Teasers and comments are the main text only where there is no other to speak of."""
        own = [block for block in self._template.own(page) if block.length]
        return max(own, key=_weight, default=None)


def _difference(old: Block, new: Block) -> tuple[int, int]:
    """The hash of paragraphs is the sum of theirs, so this stands for those that changed."""
    return new.slot, (new.exact - old.exact) % (1 << 64)


def _text(page: dict[int, Block], slot: int) -> int | None:
    return page[slot].exact if slot in page else None


def _weight(block: Block) -> tuple[bool, int]:
    return block.flags & (blocks.LONG | _BESIDE_THE_TEXT) == blocks.LONG, block.length


def _is(block: Block, main: Block | None) -> bool:
    return main is not None and block.slot == main.slot


def _is_beside(block: Block, main: Block | None) -> bool:
    """Whether it is a short paragraph of the main text."""
    return main is not None and block.slot | blocks.LONG == main.slot


def _is_most(count: int, among: int) -> bool:
    return 2 * count > among and (count >= _LEAST_PAGES or count == among > 1)
