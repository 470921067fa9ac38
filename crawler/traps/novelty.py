"""Whether a page says anything that this process has not read before."""

import re
from collections.abc import Collection

from crawler.page import blocks, masks
from crawler.page.blocks import Block
from crawler.page.content import Content
from crawler.traps.figures import Figures
from crawler.urls.site import carries

_PLACES = 1 << 24
_FULL_AT = _PLACES // 4
_MOST_BODIES = 50_000
_FEW_FORMS = 3
_FEW_PARAGRAPHS = 3
_MOST_FIGURES = 200
_LONGEST_FIGURE = 80
_NEW_SHARE_OF_A_TITLE = 0.3
_MOST_TITLES = 20_000
_LONGEST_TITLE = 80
_LONGEST_NAME = 12
_DIGITS = re.compile(r"\d+")


class Novelty:
    """Texts are remembered by their hash in a table of fixed size, which is emptied when full."""

    def __init__(self) -> None:
        self._seen = bytearray(_PLACES)
        self._count = 0
        self._bodies: set[int] = set()
        self._titles: set[str] = set()
        self._names: set[str] = set()
        self._figures = Figures()
        self._passwords: dict[int, int] = {}
        """How many new pages had a password field in each slot."""

    def is_new(self, url: str, title: str, content: Content, ignored: Collection[int]) -> bool:
        """The slots in `ignored` do not count."""
        if self._count > _FULL_AT:
            self._seen, self._count = bytearray(_PLACES), 0
        is_new, short = False, []
        for block, texts in zip(content.blocks, content.texts, strict=True):
            if block.slot in ignored or not self._add(block.exact):
                continue
            # A list in another order or with another filter has other blocks, but the same texts.
            # And an article is new, though a list has quoted it.
            unseen = self._unseen(texts, block.flags & blocks.TEASERS)
            if block.flags & blocks.PICTURE:
                is_new |= any(not carries(text, url) for text in unseen)
            elif _are_hits(block, texts, content.address_echoes):
                continue
            elif _is_selection(block, texts) or any(len(text) > masks.LONGEST for text in unseen):
                is_new = True
            else:
                short.append((block, texts, unseen))
        return is_new or self._has_new_words(url, title, content, short)

    def is_copy(self, body_hash: int) -> bool:
        """Kept apart from the table, whose chance hits would charge a long list for copies."""
        if body_hash in self._bodies:
            return True
        if len(self._bodies) >= _MOST_BODIES:
            self._bodies.clear()
        self._bodies.add(body_hash)
        return False

    def is_sign_in(self, content: Content, is_new: bool) -> bool:
        """Whether it has a password field that is not in the template of other pages."""
        slots = [block.slot for block in content.blocks if block.flags & blocks.PASSWORD]
        for slot in slots:
            self._passwords[slot] = self._passwords.get(slot, 0) + is_new
        return any(self._passwords[slot] < _FEW_FORMS for slot in slots)

    def _has_new_words(
        self,
        url: str,
        title: str,
        content: Content,
        short: list[tuple[Block, list[str], list[str]]],
    ) -> bool:
        echoes = content.address_echoes + masks.title_echoes(title)
        in_title = _words(title, content.address_echoes)
        figures, headline, is_new = [], "", False
        for block, texts, unseen in short:
            if block.flags & blocks.TITLE:
                continue
            role = block.flags & blocks.TEASERS
            for text in unseen:
                if (words := _words(text, echoes)) in in_title:
                    headline = max(headline, words, key=len)
                else:
                    is_new |= self._add(hash((words, role)))
            if not role:
                # Prose that was seen before holds no new figures.
                figures += [text for text in texts if len(text) <= _LONGEST_FIGURE]
        has_new_title = self._is_new_title(headline or in_title)
        if is_new:
            return True
        steady = [masks.steady(text) for text in figures[:_MOST_FIGURES]]
        shown = " ".join(masks.without_echoes(text, content.address_echoes) for text in steady)
        if numbers := self._figures.own(url, shown):
            return self._add(hash(numbers))
        return has_new_title

    def _is_new_title(self, words: str) -> bool:
        """The titles of combined filters are put together from the same few names."""
        pieces = [words[at : at + 3] for at in range(len(words) - 2)] or [words] * bool(words)
        # A short name may stand amid many words that every title has.
        is_new = len(self._unseen(pieces, 1)) > min(_NEW_SHARE_OF_A_TITLE * len(pieces), 2)
        if len(self._titles) + len(self._names) > _MOST_TITLES:
            self._titles, self._names = set(), set()
        self._titles.add(words := words[:_LONGEST_TITLE])
        if not is_new:
            return False
        # What this title adds to an earlier one is a name, and other titles may have added it too.
        added = {
            words[start:end]
            for start in range(len(words))
            for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1)
            if words[:start] + words[end:] in self._titles
        }
        is_new = self._names.isdisjoint(added)
        self._names |= added
        return is_new

    def _unseen(self, texts: list[str], salt: int) -> list[str]:
        seen, unseen = self._seen, []
        for text in texts:
            if not seen[place := (hash(text) + salt) % _PLACES]:
                seen[place] = 1
                unseen.append(text)
        self._count += len(unseen)
        return unseen

    def _add(self, number: int) -> bool:
        if self._seen[place := number % _PLACES]:
            return False
        self._seen[place] = 1
        self._count += 1
        return True


def _words(text: str, echoes: list[str]) -> str:
    rest = masks.undated(masks.without_echoes(masks.steady(text), echoes))
    return masks.words_of(_DIGITS.sub("", rest))


def _is_selection(block: Block, texts: list[str]) -> bool:
    """Known paragraphs, such as a contract's clauses, make a new page in a new selection."""
    return block.is_prose and len(texts) > _FEW_PARAGRAPHS


def _are_hits(block: Block, texts: list[str], echoes: list[str]) -> bool:
    """A search's snippets all quote the words in its address, or begin in mid-sentence."""
    if all(text.startswith(("…", "...")) for text in texts):
        return True
    if not block.flags & blocks.TEASERS:
        return False
    words = [echo for echo in echoes if not echo.isascii() or echo.isalpha()]
    return any(all(word in text.lower() for text in texts) for word in words)
