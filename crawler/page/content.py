"""Finds a page's own content: `main`, else the whole body, less the template's parts.

frostwork can only tell an element's extent by copying it, which is quadratic in nesting. So the
source is split at its tags, each tag becomes one character, and boxes are cut out by position.
"""

import re
from collections import Counter
from html import unescape
from itertools import compress
from typing import NamedTuple

from frostwork.encoding import decode

from crawler.page import roles
from crawler.page.roles import BLOCK, INLINE, LINK, UNLINK, element_of, role_of

_RAW = ("script", "style", "title", "textarea")
_SKIPPED = r"!--[^-]*+(?:-(?!->)[^-]*+)*(?:-->)?|" + "|".join(
    rf"(?i:{name})[^<]*+(?:<(?!/(?i:{name}))[^<]*+)*[^>]*+>?" for name in _RAW
)
# Quickest first: no quotes, or a quote at the end. Else a quoted value may hold a ">".
_WHOLE = (
    rf"/[^>]*+|(?:[a-ru-zA-RU-Z]|(?!!--|(?i:{'|'.join(_RAW)})[\s>])[sStT!?])"
    r'[^>"]*+(?:(?=>)|[^>]*+(?<=[^=]")|(?:(?:(?<==)"[^"]*+)?"[^>"]*+)*)'
)
# Most links are cut short to "a", or each would be a new tag to classify.
_SHORT = r"a(?=\s(?!name|id)[^>]*+>(?!\s*+<img))"
_TAGS = re.compile(rf"<(?:({_SHORT}|{_WHOLE})[^>]*+>?|{_SKIPPED})")
_WHOLE_TAGS = re.compile(rf"<(?:({_WHOLE})[^>]*+>?|{_SKIPPED})")

_MAIN = re.compile(rb"<main[\s>]")
_NOTABLE = re.compile(f"[^{BLOCK}{INLINE}{LINK}{UNLINK}]")
_BOX = re.compile(f"[{roles.BOXES}]")
_HEART = re.compile(f"{roles.HEART}(?!{LINK})")
_NEXT_TO_NOTHING = 50
_MOST_WRAPPERS = 3
_LINK_REACH = 20


class Media(NamedTuple):
    tag: str
    link: str | None
    """The tag of the link around it."""


class Content(NamedTuple):
    text: str
    """With BLOCK, INLINE, LINK and UNLINK where tags stood."""
    length: int
    """The characters that a reader sees."""
    media: list[Media]
    links: list[str]
    """The tag of each LINK in `text`, when asked for."""


def read_content(body: bytes, encoding: str, *, links: bool = False) -> Content:
    main = _plain_main(body)
    parts = (_WHOLE_TAGS if links else _TAGS).split(decode(main or body, encoding))
    document = _Document(parts, is_main=bool(main), links=links)
    content = document.content()
    # A page with nothing left had its content in a box that was only named like a sidebar.
    for _ in range(_MOST_WRAPPERS):
        if not document.doubtful or content.length >= _NEXT_TO_NOTHING:
            break
        document.wrappers.add(max(document.doubtful)[1])
        content = document.content()
    return content


def is_self_contained(menu: bytes, encoding: str) -> bool:
    """Whether the content is the same with this `nav` emptied."""
    tags = _TAGS.split(decode(menu, encoding))[1::2]
    counts = Counter(map(element_of, tags))
    is_balanced = all(counts[name[1:]] == n for name, n in counts.items() if name.startswith("/"))
    return is_balanced and {roles.MAIN, roles.HEADER, roles.HEART}.isdisjoint(map(role_of, tags))


def _plain_main(body: bytes) -> bytes | None:
    """Saves splitting all that lies around `main`, when it is plain where that is."""
    found = _MAIN.search(body)
    if not found or (end := body.rfind(b"</main>", start := found.start())) < 0:
        return None
    for opening, closing in ((b"<script", b"</script"), (b"<!--", b"-->")):
        opened = body.rfind(opening, 0, start)
        if opened >= 0 and body.find(closing, opened, start) < 0:
            return None
    return body[body.find(b">", start) + 1 : end].strip()


class _Document:
    """Tag `n` is `tags[n]`; its role is `roles[n]`, which stands for it at `parts[2 * n + 1]`."""

    def __init__(self, parts: list[str], *, is_main: bool, links: bool) -> None:
        self.tags = parts[1::2]
        parts[1::2] = found = list(map(role_of, self.tags))
        self.parts, self.roles, self.links = parts, "".join(found), links
        self.ends = self._ends()
        self.first, self.last = -1, len(self.tags)
        main = self.roles.find(roles.MAIN)
        is_empty = self.ends.get(main) == main + 1 and not parts[2 * main + 2].strip()
        if not is_main and main >= 0 and not is_empty:
            self.first, self.last, is_main = main, self.ends.get(main, self.last), True
        # Any header but the page's first is an article's or a card's.
        self.page_header = -1 if is_main else self.roles.find(roles.HEADER)
        self.wrappers: set[int] = set()
        self.doubtful: list[tuple[int, int]] = []
        """Size and position of the boxes that were cut on a hint, on a page with no heart."""

    def content(self) -> Content:
        kept: list[str] = []
        media: list[Media] = []
        links: list[str] = []
        self.doubtful = []
        start = heart = cut_to = self.first
        has_heart = False
        for match in _NOTABLE.finditer(self.roles, start + 1, self.last):
            at, role = match.start(), match[0]
            if at < cut_to:
                continue
            self.parts[2 * at + 1] = INLINE + roles.EYE if role == roles.ICON else BLOCK
            if role == roles.MEDIA:
                media.append(Media(self.tags[at], self._link_around(at)))
            has_heart |= role == roles.HEART
            end = self.ends.get(at)
            if end is None or at < start or not self._is_cut(at, role):
                continue
            if heart < at:
                found = _HEART.search(self.roles, at)
                heart = found.start() if found else len(self.roles)
            if heart < end and role != roles.FURNITURE:
                continue
            if role == roles.HINTED:
                self.doubtful.append((end - at, at))
            self._keep(start, at, kept, links)
            start = end
            cut_to = at if role == roles.MUTE else end
        self._keep(start, self.last, kept, links)
        if has_heart:
            self.doubtful = []
        text = unescape("".join(kept))
        length = len(text) - len(kept) // 2 - sum(map(text.count, " \t\r\n"))
        return Content(text, max(length, 0), media, links)

    def _is_cut(self, at: int, role: str) -> bool:
        if role == roles.HEADER:
            return at == self.page_header
        return role != roles.MAIN and at not in self.wrappers

    def _keep(self, after: int, before: int, kept: list[str], links: list[str]) -> None:
        kept += self.parts[2 * after + 2 : 2 * before + 2]
        if self.links:
            links += [self.tags[n] for n in range(after + 1, before) if self.roles[n] == LINK]

    def _link_around(self, at: int) -> str | None:
        link = self.roles.rfind(LINK, max(at - _LINK_REACH, 0), at)
        return self.tags[link] if link >= 0 and UNLINK not in self.roles[link:at] else None

    def _ends(self) -> dict[int, int]:
        """Where each box closes. One that never does is left out, so it swallows nothing."""
        boxes = {match.start() for match in _BOX.finditer(self.roles)}
        if not boxes:
            return {}
        stacks: dict[str, list[int]] = {element_of(self.tags[at]): [] for at in boxes}
        closers = {f"/{element}": stack for element, stack in stacks.items()}
        first, ends = min(boxes), {}
        elements = list(map(element_of, self.tags[first:]))
        is_wanted = map({*stacks, *closers}.__contains__, elements)
        for at in compress(range(first, len(self.tags)), is_wanted):
            element = elements[at - first]
            if element in stacks:
                stacks[element].append(at)
            elif closers[element] and (opened := closers[element].pop()) in boxes:
                ends[opened] = at
        return ends
