"""Tells a site's not-found page from its real pages, when both answer 200."""

import json
import re
from itertools import permutations
from typing import NamedTuple, Self
from zlib import crc32

from crawler.page import blocks, masks
from crawler.page.content import Content
from crawler.page.model import Page
from crawler.page.random_links import count_random
from crawler.urls.site import target_of

LONGEST_NOTICE = 200

_TOKEN = re.compile(r"(?:sid|sessid|sessionid|token|nonce|formhash)=\w+|=(?:https?)?[:/%].*")


class Soft404(NamedTuple):
    """What the answers to made-up addresses have in common."""

    steady: list[tuple[int, int, int]]
    """The slot and both hashes of each block that they share."""
    varying: list[int]
    """The other slots."""
    links: list[int]
    random_links: int

    @classmethod
    def of(cls, pages: list[tuple[str, Page]]) -> Self:
        """Each page comes with its address."""
        hashes = [[_hashes(block) for block in page.content.blocks] for _url, page in pages]
        varying = {
            one[0]
            for ours, theirs in permutations(hashes, 2)
            for one in ours
            if not _is_among(one, theirs)
        }
        steady = [one for one in hashes[0] if one[0] not in varying]
        links = [_links(page, url) for url, page in pages]
        return cls(steady, sorted(varying), sorted(set.intersection(*links)), count_random(links))

    def matches(self, page: Page, url: str) -> bool:
        own = [b for b in page.content.blocks if _hashes(b)[0] not in self.varying]
        if len(own) != len(self.steady) or not all(_is_among(_hashes(b), self.steady) for b in own):
            return False
        if says_gone(page.content):
            return True
        # A text that varied may be all that a real page has, so then the two cannot be told apart.
        if page.content.length - sum(block.length for block in own) > LONGEST_NOTICE:
            return False
        return len(_links(page, url).symmetric_difference(self.links)) <= 2 * self.random_links

    def to_json(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_json(cls, text: str | None) -> Self | None:
        if text is None:
            return None
        steady, *rest = json.loads(text)
        return cls([tuple(each) for each in steady], *rest)


def says_gone(content: Content) -> bool:
    """Whether a page holds little but a message that something was not found."""
    has_message = any(block.flags & blocks.SAYS_GONE for block in content.blocks)
    return has_message and content.length < LONGEST_NOTICE


def _hashes(block: blocks.Block) -> tuple[int, int, int]:
    """A text that repeats the address may be long for one address and short for another."""
    return block.slot | blocks.LONG, block.exact, block.masked


def _is_among(one: tuple[int, int, int], others: list[tuple[int, int, int]]) -> bool:
    slot, exact, masked = one
    return any(slot == each[0] and (exact == each[1] or masked == each[2]) for each in others)


def _links(page: Page, url: str) -> set[int]:
    """Less those that carry the page's own address."""
    own = target_of(url).strip("/")
    hrefs = (_TOKEN.sub("", href.partition("#")[0]) for href in page.hrefs[:2000])
    return {crc32(masks.words_of(href).encode()) for href in hrefs if not own or own not in href}
