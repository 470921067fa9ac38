"""The one parse of a response, as a browser would do it, within a bound on memory."""

import re
from collections.abc import Iterator, Mapping

from turbohtml import Document, parse

PIECE = 2 << 20
"""Bytes of markup in the page's own tree."""

_LATER_PIECE = PIECE // 8
_MOST_NODES = 1_000_000
_DEEPEST = 512
_FEW_TAGS = 4000
_MANY_TAGS = 20_000
_BYTES_TO_A_TAG = 16
_STRIDE = 61
_FORMATTING = re.compile(
    rb"<(/?)((?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?![^\s/>])[^<>]*+)", re.I
)

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_INLINE_FILE = re.compile(rb"(?<=;base64,)([\w+/=]{64})[\w+/=]++")


def parse_page(body: bytes, headers: Mapping[str, str]) -> tuple[Document, Iterator[Document]]:
    """The page's tree. What lies past `PIECE` bytes comes as further trees, one at a time."""
    if len(body) > PIECE:
        body = _INLINE_FILE.sub(rb"\1", body)
    labels = _CHARSET.findall(headers.get("content-type", ""))
    end = _end_of_piece(body, 0, PIECE)
    try:
        document = _parse(body[:end], labels[-1] if labels else None)
    except LookupError:  # Browsers ignore a label that names no encoding.
        document = _parse(body[:end], None)
    return document, _rest(body, end, document.encoding)


def page_encoding(body: bytes, headers: Mapping[str, str]) -> str:
    return parse_page(body, headers)[0].encoding or "UTF-8"


def _parse(markup: bytes, encoding: str | None) -> Document:
    return parse(markup, encoding=encoding, detect_encoding=True, positions=False, scripting=True)


def _rest(body: bytes, start: int, encoding: str | None) -> Iterator[Document]:
    while start < len(body):
        end = _end_of_piece(body, start, _LATER_PIECE)
        yield _parse(body[start:end], encoding)
        start = end


def _end_of_piece(body: bytes, start: int, size: int) -> int:
    """Before a tag where there is one, so that no link is cut in two."""
    while _is_too_much(body[start : start + size]):
        size //= 2
    end = start + size
    if end >= len(body):
        return len(body)
    tag = body.rfind(b"<", start + size // 2, end)
    return end if tag < 0 else tag & ~1 if body[:2] in (b"\xff\xfe", b"\xfe\xff") else tag


def _is_too_much(markup: bytes) -> bool:
    """Whether the tree may not fit in memory.

    HTML opens each unclosed `b` or `font` again in every later paragraph, up to three of a kind.
    """
    # Looking closer takes as long as the parse, so a sample lets ordinary pages through.
    usual = min(max(_FEW_TAGS, len(markup) // _BYTES_TO_A_TAG), _MANY_TAGS)
    if markup[::_STRIDE].count(b"<") * _STRIDE < usual:
        return False
    unclosed, kinds = 0, set()
    for is_end, tag in _FORMATTING.findall(markup):
        unclosed = max(0, unclosed - 1) if is_end else unclosed + 1
        kinds.add(tag)
    reopened = min(unclosed, 3 * len(kinds), _DEEPEST)
    return markup.count(b"<") * (2 + reopened) > _MOST_NODES
