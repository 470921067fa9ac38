"""A block is all that one page shows in one slot. Stored state depends on this layout."""

from collections.abc import Iterable
from itertools import starmap
from struct import Struct
from typing import NamedTuple

LONG = 1
"""Texts of sentence length. They are kept apart from the labels and counters in their slot."""
TITLE = 2
PICTURE = 4
TEASERS = 8
"""Several texts, each beside a link of its own."""
PRICE = 16
COMMENT = 32
PASSWORD = 64
SAYS_GONE = 128
SAYS_EMPTY = 256
HEADLINE = 512
"""A heading that the title repeats."""

_LAYOUT = Struct("<IqIHHB")


class Block(NamedTuple):
    slot: int
    """A hash of its name. The last bit is `LONG`."""
    exact: int
    """A hash of the text, less spacing, counters and clocks."""
    masked: int
    """A hash of the text, also less dates, tokens and what the page's address and title say."""
    length: int
    flags: int
    texts: int

    @property
    def is_prose(self) -> bool:
        return self.flags & (LONG | TEASERS) == LONG


def text_length(blocks: Iterable[Block]) -> int:
    """Without the title."""
    return sum(block.length for block in blocks if not block.flags & TITLE)


def pack(blocks: Iterable[Block]) -> bytes:
    return b"".join(starmap(_LAYOUT.pack, blocks))


def unpack(data: bytes) -> list[Block]:
    # Calling Block() would run Python code for each.
    return [tuple.__new__(Block, fields) for fields in _LAYOUT.iter_unpack(data)]
