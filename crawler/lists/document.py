"""A file or a response as a stream of text, whatever its compression and encoding."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, cast

from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.saved_text import encoding_of

MAX_SITEMAP_BYTES = 128 << 20
"""After gunzip. The protocol allows 50 MiB, and sites overshoot it."""

_BLOCK = 1 << 18
_LONGEST_LINE = 16 << 20
_MARKUP = re.compile(rb"\s*<(?!https?:)")
_WIDE_AND_MARKS = b"\0\xef\xbb\xbf\xfe\xff"
"""The zero bytes of UTF-16, and the bytes of byte order marks."""
_GZIP = b"\x1f\x8b"
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(slots=True)
class ListDocument:
    text: io.TextIOWrapper
    """Lines end in "\\n". Bytes that do not fit the encoding come as U+FFFD."""
    head: str
    """The first few thousand characters."""
    encoding: str
    size: int
    """Bytes after gunzip."""
    gzipped: bool
    is_markup: bool


def unpack(data: bytes) -> bytes:
    """`data` itself, or what it holds if it is gzip."""
    return b"".join(_blocks(_gunzipped(io.BytesIO(data)), MAX_SITEMAP_BYTES))


@contextmanager
def open_document(
    file: IO[bytes], limit: int = MAX_SITEMAP_BYTES, longest_line: int = _LONGEST_LINE
) -> Iterator[ListDocument]:
    """Raises SitecombError if `file` is no text, or is past a limit after gunzip."""
    if not file.seekable():
        file = io.BytesIO(file.read(limit + 1))
    stream = _gunzipped(file)
    start = next(_blocks(stream, limit), b"")
    if start.startswith(_ARCHIVES):
        raise SitecombError(
            _("This is an Excel workbook or a zip archive. Save the list as CSV or as text.")
        )
    stream.seek(0)
    blocks = _blocks(stream, limit)
    # A sitemap may well be a single line, and is never read by lines.
    is_markup = _MARKUP.match(start.translate(None, _WIDE_AND_MARKS)) is not None
    encoding = encoding_of(blocks if is_markup else _in_short_lines(blocks, longest_line))
    if encoding is None and not is_markup:
        raise SitecombError(_("This is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8."))
    encoding = encoding or "utf_8"  # XML's own default. The lines that do not fit it are reported.
    size = stream.tell()
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        head = text.read(4096)
        text.seek(0)
        yield ListDocument(text, head, encoding, size, stream is not file, is_markup)


def _gunzipped(file: IO[bytes]) -> IO[bytes]:
    packed = file.read(2) == _GZIP
    file.seek(0)
    return cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if packed else file


def _blocks(stream: IO[bytes], limit: int) -> Iterator[bytes]:
    try:
        while block := stream.read(_BLOCK):
            if stream.tell() > limit:
                raise SitecombError(
                    _("The file holds over {limit} MiB, more than is read. Split it.").format(
                        limit=limit >> 20
                    )
                )
            yield block
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise SitecombError(_("The gzip data is damaged or cut short. Pack it again.")) from None


def _in_short_lines(blocks: Iterator[bytes], longest: int) -> Iterator[bytes]:
    """Raises SitecombError at a line of over `longest` bytes, which is at least one block."""
    length = 0
    for block in blocks:
        breaks = [at for at in map(block.find, b"\n\r") if at >= 0]
        length += min(breaks, default=len(block))
        if length > longest:
            message = _("A line is over {limit} MiB long. Put each URL on a line of its own.")
            raise SitecombError(message.format(limit=longest >> 20))
        if breaks:
            length = len(block) - max(map(block.rfind, b"\n\r")) - 1
        yield block
