"""Whether a page says anything that this process has not read before."""

from collections.abc import Collection

from crawler.page import blocks, masks
from crawler.page.content import Content

_PLACES = 1 << 24
_FULL_AT = _PLACES // 4


class Novelty:
    """Texts are remembered by their hash in a table of fixed size, which is emptied when full."""

    def __init__(self) -> None:
        self._seen = bytearray(_PLACES)
        self._count = 0

    def is_new(self, content: Content, noise: Collection[int]) -> bool:
        is_new = False
        for block, texts in zip(content.blocks, content.texts, strict=True):
            if block.slot in noise or not self._add(block.exact):
                continue
            # A list in another order or with another filter has other blocks, but the same texts.
            # And an article is new, though a list has quoted it.
            role = block.flags & blocks.TEASERS
            unseen = [text for text in texts if self._add(hash(text) + role)]
            if block.flags & blocks.PICTURE or block.length > 4 * masks.LONGEST:
                is_new |= bool(unseen)
            elif self._add(block.masked) and block.masked:
                is_figures = not block.flags & blocks.TEASERS and all(map(str.isdigit, texts))
                is_new |= is_figures or any(self._is_new_text(t, content, role) for t in unseen)
        if self._count > _FULL_AT:
            self._seen, self._count = bytearray(_PLACES), 0
        return is_new

    def is_copy(self, body_hash: int) -> bool:
        return not self._add(body_hash)

    def _is_new_text(self, text: str, content: Content, role: int) -> bool:
        rest = masks.without_echoes(masks.steady(text), content.address_echoes)
        words = masks.words_of(masks.without_dates(rest))
        return bool(words) and (words == text or self._add(hash(words) + role))

    def _add(self, number: int) -> bool:
        if self._seen[place := number % _PLACES]:
            return False
        self._seen[place] = 1
        self._count += 1
        return True
