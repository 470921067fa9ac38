"""What a page is, going by what is its own."""

from collections.abc import Callable
from typing import NamedTuple

from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.page.soft_404 import LONGEST_NOTICE
from crawler.store.contents import PageKind

_LONGEST_MESSAGE = {blocks.SAYS_GONE: 90, blocks.SAYS_EMPTY: 24}
_TERMS_OF_USE = 80
_BESIDE_A_MESSAGE = 12
_A_ROW_OF_BUTTONS = 4
_LONGER_THAN_AN_INTRODUCTION = 200
_A_LIST = 6
_FEW_LINKS = 3


class OwnContent(NamedTuple):
    prose: int
    """Characters."""
    paragraphs: int
    """Those of them that stand in texts of sentence length."""
    teasers: int
    """Characters of the texts that each stand beside a link."""
    excerpts: int
    """How many of those are of sentence length."""
    pictures: int

    @classmethod
    def of(cls, own: list[Block]) -> "OwnContent":
        prose = paragraphs = teasers = excerpts = pictures = 0
        for block in own:
            if block.flags & blocks.TEASERS:
                teasers += block.length
                excerpts = max(excerpts, block.texts * (block.flags & blocks.LONG))
            elif block.flags & blocks.PICTURE:
                pictures += 1
            else:
                prose += block.length
                paragraphs += block.length * (block.flags & blocks.LONG)
        return cls(prose, paragraphs, teasers, excerpts, pictures)

    def kind(self, signs: int, own: list[Block], has_random_text: bool) -> PageKind:
        is_short = self.prose + self.teasers < LONGEST_NOTICE and self.paragraphs < _TERMS_OF_USE
        if signs & blocks.PASSWORD and is_short:
            return PageKind.SIGN_IN
        if signs and not self.pictures and _is_only_a_message(own):
            if signs & blocks.SAYS_GONE and self.teasers < LONGEST_NOTICE:
                return PageKind.GONE
            if signs & blocks.SAYS_EMPTY and not self.teasers:
                return PageKind.SAYS_EMPTY
        if self.prose or self.pictures:
            return PageKind.TEXT
        if self.teasers:
            return PageKind.TEASERS
        return PageKind.RANDOM if has_random_text else PageKind.BARE

    def is_article(self, links: Callable[[], int], is_dated: bool) -> bool | None:
        """None where only its family can tell. `links` counts those that the template lacks."""
        if self.paragraphs:  # Or a list's introduction.
            return is_dated or self.paragraphs >= _LONGER_THAN_AN_INTRODUCTION or links() < _A_LIST
        if self.excerpts:  # The posts of a thread look like them, but there is no page for each.
            return is_dated or links() < min(self.excerpts, _FEW_LINKS)
        if not (self.prose or self.pictures):
            return False
        return True if is_dated else None if links() < _A_LIST else False


def _is_only_a_message(own: list[Block]) -> bool:
    """A short real page may use the same words, but then it says something else too."""
    rest = 0
    for block in own:
        longest = max((n for sign, n in _LONGEST_MESSAGE.items() if block.flags & sign), default=0)
        is_buttons = block.texts >= _A_ROW_OF_BUTTONS and block.length < 4 * block.texts
        if block.length > longest and not (is_buttons or block.flags & blocks.TEASERS):
            rest += block.length
    return rest <= _BESIDE_A_MESSAGE
