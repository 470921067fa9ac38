"""What a page shows outside its links, by slot. Which of it is the page's own, the site tells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, islice
from typing import cast
from zlib import crc32

from turbohtml import Document, Element, Node, NodeIterator, Text

from crawler.hashing import hash64
from crawler.page import blocks, masks
from crawler.page.blocks import Block
from crawler.page.images import Picture, read_picture
from crawler.page.slots import LONGEST_CLASS, child_slot

UNSEEN = "script, style, template, noscript, textarea, select, svg, noframes, noembed"

_TEXT_NODES = 4
_MOST_TEXTS = 100_000
_MOST_PICTURES = 2_000
_MOST_BLOCKS = 250
_LONG = 50
_LONGEST_MASKED = 600
_SPACING = bytes(range(1, 33))
_DEEPEST_ITEM = 9
_TO_A_PAGE = 'a[href]:not([href^="#"], [href^="javascript:"])'
_NOT_OF_THE_SLOT = blocks.TEASERS | blocks.LONG | blocks.HEADLINE
_IN_LINK = ""
_CURRENCIES = tuple("¥￥$€£")
_COMMENT = re.compile(r"\.(?:post[-_]|wp-block-)?comment(?!s-open)", re.IGNORECASE)
_HEADING = re.compile(r"(?:^|> )h[1-3]\b")
_COUNTER = re.compile(r"(?<![a-z])(?:views?|hits|clicks?|count)(?![a-z])[^ ]*\Z", re.IGNORECASE)
_THING = "页面|頁面|网页|文章|内容|內容|信息|主题|帖子|商品|产品|文档|资源|记录|视频|数据"
_SAYS_GONE = re.compile(
    rf"(?:{_THING})[^。]{{0,12}}(?:不存在|[未没沒]有?找到|找不到|已?被[删刪]除|已删除|已下架|走丢|不见了)"
    rf"|(?:找不到|[未没沒]有?找到|[无無]法找到)[^。相]{{0,8}}(?:{_THING})"
    r"|\b(?:page|post|article|item|product|file|url|content|topic)\b(?:[^.]|\.\S){0,80}"
    r"(?:not (?:be )?found|n[o'’]t (?:be found|exist)|no longer (?:exists|available)"
    r"|been (?:removed|deleted))|\bno such (?:page|post|article|item|product)"
    r"|^\W*(?:(?:error\W*)?404\W*)?not found|^\W*(?:error\W*)?404\W*$"
)
_SAYS_EMPTY = re.compile(
    r"暂[无無][一-鿿]{2}|尚无|还没有|没有(?:找到|相关|任何|数据|内容|记录|文章|更多)|未找到"
    r"|\bno (?:\w+ )?(?:results|posts|entries|events|items|products|articles|records)"
    r"|nothing (?:found|here)"
)


@dataclass(slots=True)
class Content:
    blocks: list[Block] = field(default_factory=list)
    texts: list[list[str]] = field(default_factory=list)
    """Of each block. A picture's text is its address."""
    names: list[str] = field(default_factory=list)
    """Of each block's slot."""
    address_echoes: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    @property
    def text(self) -> str:
        shown = zip(self.blocks, self.texts, strict=True)
        unshown = blocks.PICTURE | blocks.TITLE | blocks.PASSWORD
        return " ".join(" ".join(texts) for block, texts in shown if not block.flags & unshown)

    @property
    def length(self) -> int:
        return blocks.text_length(self.blocks)

    def by_slot(self) -> dict[int, tuple[Block, list[str]]]:
        return {b.slot: (b, texts) for b, texts in zip(self.blocks, self.texts, strict=True)}


class Texts:
    """The texts that a reader sees, in order. The tree must have lost what is `UNSEEN`."""

    def __init__(self, root: Node) -> None:
        strings = [*map(str.strip, islice(root.strings, _MOST_TEXTS))]
        nodes = cast("Iterator[Text]", NodeIterator(root, _TEXT_NODES))
        self.nodes = [*compress(nodes, strings)]
        self.strings = [*filter(None, strings)]


class ContentReader:
    def __init__(self, document: Document, anchors: list[Element]) -> None:
        self._slots: dict[Node | None, str] = dict.fromkeys(anchors, _IN_LINK)
        self._slots |= {None: "", document: "html", document.root: "html"}
        self._groups: dict[tuple[str, int], tuple[list[str], list[Node]]] = {}
        self._pictures: list[Picture] = []

    def add_texts(self, texts: Texts) -> None:
        slots, groups, previous = self._slots, self._groups, ""
        for node, string in zip(texts.nodes, texts.strings, strict=True):
            if (slot := slots.get(parent := node.parent)) is None:
                slot = self._new_slot(parent)  # type: ignore[arg-type]
            if slot and not (string.isdigit() and _is_count(slot, previous)):
                if (group := groups.get(key := (slot, len(string) >= _LONG))) is None:
                    groups[key] = [string], [node]
                else:
                    group[0].append(string)
                    group[1].append(node)
            previous = string

    def add_unscripted(self, strings: list[str], node: Node) -> None:
        for string in strings:
            if len(string) >= _LONG and "javascript" not in string.lower():
                self.add("noscript", blocks.LONG, string, node)

    def add_controls(self, root: Node) -> None:
        """Pictures, players and password fields: content that has no text."""
        tags = ("img", "iframe", "frame", "video", "audio", "source", "embed", "input")
        for element in islice(root.iter_elements(tags), _MOST_PICTURES):
            if (tag := element.tag) == "input":
                if (element.attr("type") or "").lower() == "password":
                    self.add(self._slot_of(element), blocks.PASSWORD, "*", element)
            elif href := read_picture(element):
                slot = self._slot_of(parent := element.parent)
                link = None if slot or parent is None else parent.closest("a[href]")
                if link is not None:
                    slot = self._slot_of(link.parent) + " > a"
                picture = Picture(href, link.attr("href") if link else None)
                self._pictures.append(picture)
                self.add(f"{slot} > {tag}", blocks.PICTURE, picture.steady, link or element)

    def add(self, slot: str, flags: int, text: str, node: Node) -> None:
        strings, nodes = self._groups.setdefault((slot, flags), ([], []))
        strings.append(text)
        nodes.append(node)

    def content(self, url: str, encoding: str, title: str) -> Content:
        in_address = masks.address_echoes(url, encoding)
        echoes = in_address + masks.title_echoes(title)
        content = Content(address_echoes=in_address, pictures=self._pictures)
        groups = [*self._groups.items()]
        if len(groups) > _MOST_BLOCKS:
            rest = [text for _key, (strings, _nodes) in groups[_MOST_BLOCKS:] for text in strings]
            groups[_MOST_BLOCKS:] = [(("body", blocks.LONG), (rest, []))]
        for (name, kind), (strings, nodes) in groups:
            if len(nodes) > 1 and name != "noscript" and _are_teasers(nodes[0], nodes[-1], kind):
                kind |= blocks.TEASERS
            is_headline = not kind and strings[0] in title and _HEADING.search(name)
            _add_block(content, name, blocks.HEADLINE if is_headline else kind, strings, echoes)
        if title:
            _add_block(content, "title", blocks.TITLE, [title], in_address)
        return content

    def _slot_of(self, node: Node | None) -> str:
        slot = self._slots.get(node)
        return self._new_slot(node) if slot is None else slot  # type: ignore[arg-type]

    def _new_slot(self, element: Element) -> str:
        """It may recurse, because the parser nests no deeper than 512, like a browser."""
        if (slot := self._slots.get(parent := element.parent)) is None:
            slot = self._new_slot(parent)  # type: ignore[arg-type]
        if slot:
            tag, classes = element.tag, (element.attr("class") or "")[:LONGEST_CLASS]
            # A button's label is no more content than a link's.
            slot = _IN_LINK if tag == "button" else child_slot(slot, tag, classes)
        self._slots[element] = slot
        return slot


def _is_count(slot: str, previous: str) -> bool:
    if previous.endswith(_CURRENCIES):
        return False
    return _is_counter_slot(slot) or masks.is_counter_label(previous)


@lru_cache(maxsize=1024)
def _is_counter_slot(slot: str) -> bool:
    return bool(_COUNTER.search(slot))


def _are_teasers(first: Node, last: Node, kind: int) -> bool:
    """Whether the two stand in like items of a list, each with a link to another page."""
    if kind == blocks.PICTURE:
        link = last.attr("href") if isinstance(last, Element) and first != last else None
        return Picture("", link).is_teaser
    one, other = first.parent, last.parent
    for _level in range(_DEEPEST_ITEM):
        if not (isinstance(one, Element) and isinstance(other, Element)) or one == other:
            break
        if (above := one.parent) == other.parent:
            is_alike = one.tag == other.tag
            return is_alike and _has_link(other, last) and _has_link(one, first)
        one, other = above, other.parent
    return False


def _has_link(item: Element, text: Node) -> bool:
    link = item.select_one(_TO_A_PAGE)
    if link is not None and item != text.parent:
        return True
    # A link inside a paragraph is no headline, unless it stands before the text, or above it.
    if link is not None and item.tag != "p" and link in text.previous_siblings:
        return True
    before = next((each for each in item.previous_siblings if isinstance(each, Element)), None)
    above = before and before.select_one(_TO_A_PAGE)
    return bool(before and above and above.text.strip() == before.text.strip())


def _add_block(
    content: Content, name: str, kind: int, strings: list[str], echoes: list[str]
) -> None:
    if kind & blocks.PICTURE or len(text := "\n".join(strings)) > _LONGEST_MASKED:
        block = _plain_block(name, kind, strings)
    else:
        steady = _cached_steady(text)
        echoed = tuple(filter(steady.__contains__, echoes))
        block = _masked_block(name, kind, steady, len(strings), echoed)
        if kind & blocks.LONG and len(strings) > 1:
            block = block._replace(exact=_exact_hash(map(_cached_steady, strings)))
    if block.length or kind & (blocks.PICTURE | blocks.PASSWORD):
        content.blocks.append(block)
        content.texts.append(strings)
        content.names.append(name)


def _plain_block(name: str, kind: int, strings: list[str]) -> Block:
    if kind & blocks.LONG:
        texts = strings
    else:
        text = "\n".join(strings)
        texts = [text if kind & blocks.PICTURE else _steady(text)]
    exact = _exact_hash(texts)
    length = 0 if kind & blocks.PICTURE else min(sum(map(len, texts)) + len(texts) - 1, 0xFFFF)
    slot, flags = _describe(name, kind)
    return Block(slot, exact, exact & 0xFFFFFFFF, length, flags, min(len(strings), 0xFF))


@lru_cache(maxsize=8192)
def _masked_block(name: str, kind: int, text: str, count: int, echoes: tuple[str, ...]) -> Block:
    """`text` is steady. Cached, because most short texts are the template's."""
    words = masks.words_of(text)
    slot, flags = _describe(name, kind)
    flags |= blocks.PRICE * masks.has_price(text)
    if len(text) <= masks.LONGEST:
        flags |= blocks.SAYS_GONE * bool(_SAYS_GONE.search(text))
        flags |= blocks.SAYS_EMPTY * bool(_SAYS_EMPTY.search(text))
    exact = _exact_hash([text])
    masked = _short_hash(masks.without_dates(masks.without_echoes(text, echoes)))
    return Block(slot, exact, masked, len(words), flags, min(count, 0xFF))


def _steady(text: str) -> str:
    lines = text.split("\n")
    return "\n".join([masks.steady(s) if len(s) <= masks.LONGEST else s.lower() for s in lines])


_cached_steady = lru_cache(maxsize=4096)(_steady)


def _exact_hash(texts: Iterable[str]) -> int:
    """A sum, so that a paragraph which changes on many pages makes the same difference in each."""
    data = "\0".join(texts).encode(errors="replace").translate(None, _SPACING)
    total = sum(map(hash64, data.split(b"\0")))
    return (total + (1 << 63)) % (1 << 64) - (1 << 63)


def _short_hash(text: str) -> int:
    """Zero where nothing is left."""
    return crc32(masks.words_of(text).encode(errors="replace"))


@lru_cache(maxsize=8192)
def _describe(name: str, kind: int) -> tuple[int, int]:
    """The slot's number, and its flags. Whether texts are teasers may vary from page to page."""
    number = crc32(name.encode(errors="replace"), kind & ~_NOT_OF_THE_SLOT)
    number = number & ~blocks.LONG | kind & blocks.LONG
    return number, kind | blocks.COMMENT * bool(_COMMENT.search(name))
