"""The one parse of a response, as a browser would do it, within a bound on memory."""

import re
from collections.abc import Iterator, Mapping

from turbohtml import Document, parse

PIECE = 2 << 20
"""Bytes of markup in one tree. The worst markup takes a hundred times its size in memory."""

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_INLINE_FILE = re.compile(rb"(?<=;base64,)([\w+/=]{64})[\w+/=]++")


def parse_page(body: bytes, headers: Mapping[str, str]) -> tuple[Document, Iterator[Document]]:
    """The page's tree. What lies past `PIECE` bytes comes as further trees, one at a time."""
    if len(body) > PIECE:
        body = _INLINE_FILE.sub(rb"\1", body)
    labels = _CHARSET.findall(headers.get("content-type", ""))
    end = _end_of_piece(body, 0)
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
        end = _end_of_piece(body, start)
        yield _parse(body[start:end], encoding)
        start = end


def _end_of_piece(body: bytes, start: int) -> int:
    """Before a tag where there is one, so that no link is cut in two."""
    end = start + PIECE
    if end >= len(body):
        return len(body)
    tag = body.rfind(b"<", start + PIECE // 2, end)
    return end if tag < 0 else tag & ~1 if body[:2] in (b"\xff\xfe", b"\xfe\xff") else tag
