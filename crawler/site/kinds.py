"""What a page is, going by what is its own."""

from typing import NamedTuple

from crawler.page import blocks
from crawler.page.blocks import Block
from crawler.page.soft_404 import LONGEST_NOTICE
from crawler.site.template import SUBSTANTIAL
from crawler.store.contents import PageKind

_LEAST_PROSE = 50
_PROSE_FOR_A_LINK = 12
_FEW_LINKS = 3


class OwnContent(NamedTuple):
    prose: int
    """Characters."""
    teasers: int
    """Characters of the texts that each stand beside a link."""
    excerpts: int
    """How many of those are of sentence length."""
    pictures: int

    @classmethod
    def of(cls, own: list[Block]) -> "OwnContent":
        prose = teasers = excerpts = pictures = 0
        for block in own:
            if block.flags & blocks.TEASERS:
                teasers += block.length
                excerpts = max(excerpts, block.texts * (block.flags & blocks.LONG))
            elif block.flags & blocks.PICTURE:
                pictures += 1
            else:
                prose += block.length
        return cls(prose, teasers, excerpts, pictures)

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

    def is_article(self, links: int) -> bool:
        """`links` are those that the template does not have."""
        # The posts of a thread look like teasers, but there is no page for each.
        text = self.prose + self.teasers * (links < self.excerpts)
        if text < self.teasers // 2:
            return False
        if links < _FEW_LINKS:
            return bool(text or self.pictures)
        return text >= max(_LEAST_PROSE, _PROSE_FOR_A_LINK * min(links, 40))
