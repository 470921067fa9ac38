"""What a page is, going by what is its own."""

from typing import NamedTuple

from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.page.soft_404 import LONGEST_NOTICE
from crawler.site.template import SUBSTANTIAL
from crawler.store.contents import PageKind

_LEAST_PROSE = 50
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

    def kind(self, signs: int, has_random_text: bool) -> PageKind:
        if self.prose + self.teasers < LONGEST_NOTICE:
            if signs & blocks.PASSWORD:
                return PageKind.SIGN_IN
            if signs & blocks.SAYS_GONE and self.prose < SUBSTANTIAL:
                return PageKind.GONE
        if signs & blocks.SAYS_EMPTY and self.prose < _LEAST_PROSE and not self.pictures:
            return PageKind.SAYS_EMPTY if not self.teasers else PageKind.TEASERS
        if self.prose or self.pictures:
            return PageKind.TEXT
        if self.teasers:
            return PageKind.TEASERS
        return PageKind.RANDOM if has_random_text else PageKind.BARE

    def is_article(self, links: int, is_dated: bool) -> bool | None:
        """None where only its family can tell. `links` are those that the template lacks."""
        if self.paragraphs:  # Or a list's introduction.
            return is_dated or self.paragraphs >= _LONGER_THAN_AN_INTRODUCTION or links < _A_LIST
        if self.excerpts:  # The posts of a thread look like them, but there is no page for each.
            return is_dated or links < min(self.excerpts, _FEW_LINKS)
        if not (self.prose or self.pictures):
            return False
        return True if is_dated else None if links < _A_LIST else False
