"""Whether a page's new answer is an edit of the old one, or a notice in its place."""

import re
from functools import cached_property, reduce
from operator import or_

from crawler.page import blocks
from crawler.page.blocks import Block, text_length
from crawler.page.unavailable import Unavailable
from crawler.reasons import Reason
from crawler.store.stand_ins import CODE, Shown

# Characters of text.
_TINY = 120
NEAR_EMPTY = 200
FEW_LINKS = 2

_MESSAGE_TYPE = re.compile(r"text/|application/(?:problem\+)?(?:json|xml)", re.IGNORECASE)
_BESIDE_THE_TEXT = blocks.TITLE | blocks.TEASERS


def is_bare(page: Shown) -> bool:
    """It lacks the site's template."""
    return len(page.links) <= FEW_LINKS


def is_notice(page: Shown) -> bool:
    """By its words alone. A real page on such a subject has more to say."""
    longest = _TINY if page.links else NEAR_EMPTY
    return page.says_unavailable == Unavailable.YES and (page.length or 0) < longest


def is_explained(now: Shown, before: Shown | None) -> bool:
    """It says that the page is gone, or is the site's not-found page, or asks for a password."""
    old = blocks.unpack(before.blocks or b"") if before else []
    gained = _only_in(blocks.unpack(now.blocks or b""), old)
    signs = reduce(or_, (block.flags for block in gained if not block.flags & blocks.TEASERS), 0)
    if signs & blocks.SAYS_GONE:
        return True
    has_cause = now.reason == Reason.SOFT_404 or bool(signs & blocks.PASSWORD)
    return has_cause and now.says_unavailable < Unavailable.YES


def wording(packed: bytes | None) -> frozenset[int]:
    every = blocks.unpack(packed or b"")
    return frozenset(block.masked for block in every if not block.flags & blocks.TEASERS)


class Replacement:
    """What both answers show is the template, or is unchanged, so only the rest is weighed."""

    def __init__(self, now: Shown, before: Shown) -> None:
        self._now, self._before = now, before
        self._is_retitled = now.title != before.title
        self._is_stripped = is_bare(now) and len(before.links - now.links) > len(now.links)
        self._is_comparable = None not in (now.blocks, before.blocks, now.length, before.length)
        new, old = (
            blocks.unpack(page.blocks or b"") if self._is_comparable else []
            for page in (now, before)
        )
        self._gained, self._lost = _only_in(new, old), _only_in(old, new)

    @cached_property
    def length(self) -> int:
        """Of the new answer's own content."""
        whole = self._now.length or 0
        if not self._is_comparable:
            return whole
        kept = max(0, (self._before.length or 0) - text_length(self._lost))
        return min(whole, kept + text_length(self._gained))

    @property
    def likeness(self) -> int | None:
        """Equal for pages that have lost their content to the same text. None for an edit."""
        if not self._is_comparable:
            return None
        prose = sum(b.length for b in self._lost if b.flags & ~blocks.COMMENT == blocks.LONG)
        if min(prose, self._before.length or 0) >= _TINY:
            # Each may have kept its own title, but nothing else of its own.
            shown = blocks.unpack(self._now.blocks or b"")
            return sum(block.masked for block in shown if not block.flags & _BESIDE_THE_TEXT)
        is_short = self.length < 2 * NEAR_EMPTY
        return self._now.sketch if is_short or self._is_retitled or self._is_stripped else None

    @property
    def _has_shrunk(self) -> bool:
        return self._is_comparable and 2 * self.length < (self._before.length or 0)

    def is_stand_in(self) -> bool:
        """Whether this one page shows it, whatever the others do."""
        now, before = self._now, self._before
        if now.length is None:
            is_message = now.reason == Reason.NOT_HTML and _MESSAGE_TYPE.match(now.detail or "")
            return bool(is_message) and (before.length is not None or before.status != 200)
        if before.length is None:
            is_alone = not now.links and (now.says_unavailable == Unavailable.YES or not now.blocks)
            return is_alone or is_notice(now)
        if before.detail == CODE and not self._is_retitled:
            gained, lost = text_length(self._gained), text_length(self._lost)
            return self.length < NEAR_EMPTY and gained <= 2 * lost
        if now.reason == Reason.APP_SHELL != before.reason and self._has_shrunk:
            return True
        signs = self._is_retitled + self._has_shrunk + self._is_stripped
        is_short = self.length < NEAR_EMPTY
        if now.says_unavailable == Unavailable.YES:
            is_new_wording = before.says_unavailable < Unavailable.YES
            return is_notice(now) or (is_new_wording and signs >= (1 if is_short else 2))
        if not (is_short and self._is_retitled):
            return False
        if now.says_unavailable > before.says_unavailable:
            return signs >= 2
        return not now.links and (self._has_shrunk or not now.length)

    def has_links_of_its_own(self, shared: frozenset[int]) -> bool:
        """A few new ones may only carry a token or the address."""
        own = self._now.links - shared
        return len(own) > FEW_LINKS or not own.isdisjoint(self._before.links)


def _only_in(page: list[Block], other: list[Block]) -> list[Block]:
    exact = {block.exact for block in other}
    return [block for block in page if block.exact not in exact]
