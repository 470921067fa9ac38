"""Where things stand in a page: its headline, and the line and boxes around a text."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element, Node, Text

from crawler.page.dates.labels import is_comment_class, is_elsewhere_class

_INLINE = {"a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "img", "ins", "label"}
_INLINE |= {"mark", "nobr", "s", "small", "span", "strong", "sub", "sup", "svg", "time", "u", "wbr"}
_QUOTING = ("figcaption", "blockquote", "select", "pre", "code")
_BYLINE_LINKS = ("author", "tag", "category tag")
_HEADINGS = {"h1": 4, "h2": 3, "h3": 3, "h4": 2}
_TITLE_PARTS = re.compile(r"\s[-–—·:»/]+\s|\s?[|_｜]\s?|(?<=[^\x00-\x7f])[-–—]+")
_KEY_LENGTH = 16
_MOST_TRIES = 8
_DEEPEST = 40
_LINE_REACH = 200
_TEASER_LEVELS = 4
_LONGEST_TEASER = 2400
_SHORTEST_HEADING = 6
_SHORTEST_TITLE = 22
"""In letters, of which a Chinese character is two."""


class Elsewhere(Enum):
    """How likely a date is to belong to something other than the page."""

    PERHAPS = "perhaps"
    SURELY = "surely"


class Gap(NamedTuple):
    """What lies between the headline and a text. Texts are negative before the headline."""

    texts: int
    characters: int


class Layout:
    """A text is known by its index in `texts`."""

    def __init__(
        self,
        document: Document,
        texts: Sequence[Text],
        strings: Sequence[str],
        url: str,
        titles: Sequence[str],
    ) -> None:
        self.texts, self.strings = texts, strings
        self.joined = "\0".join(strings)
        self._document, self._url, self._titles = document, url, titles
        self.headlines: list[int] = []
        self._around_headline: set[Node] = set()

    def find_headline(self) -> None:
        """The text that repeats a title most prominently, else an `h1` or the only `h2`."""
        ranks: dict[int, int] = {}
        for key in dict.fromkeys(_title_keys(self._titles)):
            for index in islice(self.holding(key), _MOST_TRIES):
                if len(self.strings[index].strip()) < _LINE_REACH:
                    ranks.setdefault(index, self._prominence(index))
            if max(ranks.values(), default=0) >= _HEADINGS["h2"]:
                break
        if max(ranks.values(), default=0) < _HEADINGS["h2"]:
            headings = self._document.select("h1")
            if (
                not headings
                and not any(ranks.values())
                and len(second := self._document.select("h2")) == 1
            ):
                headings = second
            for heading in headings[:_MOST_TRIES]:
                found = self.index_of(heading) if heading.text.strip() else None
                if found is not None and self._prominence(found):
                    ranks[found] = max(2, ranks.get(found, 0))
        best = max(ranks.values(), default=0)
        self.headlines = [index for index, rank in ranks.items() if rank == best > 0][:3]
        for index in self.headlines:
            self._around_headline.update(self.texts[index].ancestors)

    def holding(self, key: str) -> Iterator[int]:
        return self._found_by(partial(self.joined.find, key))

    def matching(self, pattern: re.Pattern[str]) -> Iterator[int]:
        def find(start: int) -> int:
            return match.start() if (match := pattern.search(self.joined, start)) else -1

        return self._found_by(find)

    def _found_by(self, find: Callable[[int], int]) -> Iterator[int]:
        """Each text once. `find` gives the next place in `joined`, or -1."""
        joined, index, start = self.joined, 0, 0
        while (found := find(start)) >= 0:
            index += joined.count("\0", start, found)
            if index >= len(self.strings):
                return
            yield index
            if (start := joined.find("\0", found)) < 0:
                return

    def index_of(self, element: Element) -> int | None:
        """The first text in the element, else the next after it, else the page's last."""
        for nodes in (element.descendants, element.following):
            for node in islice(nodes, _DEEPEST):
                if isinstance(node, Text) and (key := node.data.strip()[:_KEY_LENGTH]):
                    for index in islice(self.holding(key), _DEEPEST):
                        if self.texts[index] == node:
                            return index
        return len(self.strings) - 1 if self.strings else None

    def gap(self, index: int) -> Gap | None:
        """To the nearest headline; None if that is far off."""
        if not self.headlines:
            return None
        nearest = min(
            self.headlines, key=lambda at: index - at if index >= at else 3 * (at - index)
        )
        if abs(index - nearest) > _DEEPEST:
            return None
        between = self.strings[min(index, nearest) + 1 : max(index, nearest)]
        return Gap(index - nearest, sum(len(text.strip()) for text in between))

    def box_around(self, element: Element) -> Elsewhere | None:
        """Whether it is in a box of comments, other pages or navigation."""
        found = None
        for box in islice(self._boxes(element), _DEEPEST):
            names = names_of(box)
            if box.tag in _QUOTING or is_comment_class(names):
                return Elsewhere.SURELY
            if box.tag in ("aside", "nav") or is_elsewhere_class(names):
                found = Elsewhere.PERHAPS
        return found

    def teaser_around(self, element: Element) -> Elsewhere | None:
        """Whether a small box holds it with a link that reads like another page's title."""
        found = None
        for box in islice(self._boxes(element), _TEASER_LEVELS):
            if len(box.text) > _LONGEST_TEASER:
                break
            for link in islice(box.iter_elements("a", include_self=True), _MOST_TRIES):
                text = squeezed(link.text)
                letters = sum(map(str.isalpha, text)) * (1 if text.isascii() else 2)
                if letters < _SHORTEST_HEADING or link.attr("rel") in _BYLINE_LINKS:
                    continue
                if self._leads_here(link):
                    continue
                if link.closest("h1, h2, h3") or link.select_one("h1, h2, h3, h4"):
                    return Elsewhere.SURELY
                if letters > _SHORTEST_TITLE or link.closest("h4"):
                    found = Elsewhere.PERHAPS
        return found

    def _boxes(self, element: Element) -> Iterator[Element]:
        """The element and its ancestors, short of those that hold the headline too."""
        box: Node | None = element
        while isinstance(box, Element) and box.tag != "body" and box not in self._around_headline:
            yield box
            box = box.parent

    def _leads_here(self, link: Element) -> bool:
        href = (link.attr("href") or "").partition("#")[0].rstrip("/")
        if not href:
            return not (link.attr("href") or "").startswith("/")
        if href.startswith("javascript:") or self._url.rstrip("/").endswith(href.lstrip(".")):
            return True
        # A headline may link to another spelling of the page's address; a logo links to the root.
        text = squeezed(link.text)
        is_deep = href.count("/") > 2 or "//" not in href
        return (
            is_deep
            and len(text) > 5
            and any(
                text in title and (title.startswith(text) or 2 * len(text) > len(title))
                for title in self._titles
            )
        )

    def _prominence(self, index: int) -> int:
        rank = 1
        for box in islice(self.texts[index].ancestors, 3):
            if isinstance(box, Element):
                if box.tag == "a" and not self._leads_here(box):
                    return 0
                rank = max(rank, _HEADINGS.get(box.tag, 2 if "tit" in names_of(box) else 0))
        return rank


def names_of(element: Element) -> str:
    return f"{element.attr('class') or ''} {element.attr('id') or ''}"[:200]


def line_around(node: Node) -> tuple[str, str]:
    """The text before and after `node` on its line, as far as that matters."""
    before = after = ""
    is_open_before = is_open_after = True
    for _level in range(_MOST_TRIES):
        if is_open_before:
            parts, is_open_before = _run_of(node.previous_siblings)
            before = "".join(reversed(parts)) + before
        if is_open_after:
            parts, is_open_after = _run_of(node.next_siblings)
            after += "".join(parts)
        parent = node.parent
        if not isinstance(parent, Element) or parent.tag not in _INLINE:
            break
        node, before, after = parent, " " + before, after + " "
    return squeezed(before[-8 * _LINE_REACH :]), squeezed(after)


def squeezed(text: str) -> str:
    return " ".join(text.strip()[: 8 * _LINE_REACH].split())


def _run_of(siblings: Iterator[Node]) -> tuple[list[str], bool]:
    """The texts up to a line break, and whether the siblings ran out first."""
    parts = []
    for node in islice(siblings, 12):
        if isinstance(node, Text):
            parts.append(node.data)
        elif isinstance(node, Element) and node.tag not in ("script", "style", "meta"):
            if node.tag not in _INLINE:
                return parts, False
            parts.append(f" {node.text} ")
    return parts, True


def _title_keys(titles: Sequence[str]) -> Iterator[str]:
    """A title usually holds the site's name too, most often last."""
    for title in filter(None, titles):
        parts = _TITLE_PARTS.split(title[:_LINE_REACH])
        for part in (parts[0], max(parts, key=len)):
            if len(key := part.strip()[:_KEY_LENGTH]) > 1:
                yield key
