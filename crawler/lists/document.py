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
from crawler.saved_text import decoded

MAX_SITEMAP_BYTES = 128 << 20
"""After gunzip. The protocol allows 50 MiB, and sites overshoot it."""

_BLOCK = 1 << 18
_MARKUP = re.compile(r"[\ufeff\s]*<(?!https?:)")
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

    @property
    def is_markup(self) -> bool:
        return bool(_MARKUP.match(self.head))


def unpack(data: bytes) -> bytes:
    """`data` itself, or what it holds if it is gzip."""
    return b"".join(_blocks(_gunzipped(io.BytesIO(data)), MAX_SITEMAP_BYTES))


@contextmanager
def open_document(file: IO[bytes], limit: int = MAX_SITEMAP_BYTES) -> Iterator[ListDocument]:
    """Raises SitecombError if `file` is no text, or holds over `limit` bytes after gunzip."""
    if not file.seekable():
        file = io.BytesIO(file.read(limit + 1))
    stream = _gunzipped(file)
    size, sample, cut_off = 0, b"", b""
    for block in _blocks(stream, limit):
        if not size and block.startswith(_ARCHIVES):
            raise SitecombError(
                _("This is an Excel workbook or a zip archive. Save the list as CSV or as text.")
            )
        size += len(block)
        # ASCII says nothing about the encoding, and a list may be ASCII for a million lines.
        if sample.isascii():
            sample, cut_off = _split_between_characters(cut_off + block)
    if (match := decoded(sample)) is None:
        raise SitecombError(_("This is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8."))
    stream.seek(0)
    with io.TextIOWrapper(stream, match.encoding, errors="replace") as text:
        head = text.read(4096)
        text.seek(0)
        yield ListDocument(text, head, match.encoding, size, stream is not file)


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


def _split_between_characters(block: bytes) -> tuple[bytes, bytes]:
    """Cut a full block at its last line break or tag, on an even byte for the sake of UTF-16."""
    if len(block) < _BLOCK:
        return block, b""
    end = max(map(block.rfind, b"\n\r>")) + 1 or len(block)
    end -= end % 2
    return block[:end], block[end:]
