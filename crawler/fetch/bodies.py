"""What a body is, and unpacking it within a limit.

libcurl can unpack too, but it takes a gzip stream that stops halfway for a whole page, and refuses
pages with a mistaken label such as `Content-Encoding: utf-8`, which browsers show.
"""

import re
import zlib

import brotli  # type: ignore[import-untyped]

from crawler.fetch.messages import TransportError

ACCEPT_ENCODING = "gzip, br"

_HTML_TYPES = ("text/html", "application/xhtml+xml")
# WHATWG MIME Sniffing 5.1: these say no more than a missing header does.
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown", "*/*")
# The tags of MIME Sniffing 7.1, and a few more that real pages open with.
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s)*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head"
    rb"|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|meta|link|frameset)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_SNIFFED = 8192


def declares_html(content_type: str) -> bool | None:
    """None if only the body can tell. Of several values the last counts, as in a browser."""
    essence = content_type.rpartition("\n")[2].partition(";")[0].partition(",")[0].strip().lower()
    return None if essence in _UNKNOWN_TYPES else essence in _HTML_TYPES


def looks_like_html(body: bytes) -> bool:
    return _HTML_START.match(body, 0, _SNIFFED) is not None


def unpack(body: bytes, content_encoding: str, limit: int) -> tuple[bytes, TransportError | None]:
    """As much as could be unpacked, and what stopped it."""
    codings = content_encoding.lower().replace(",", " ").split()
    for coding in reversed(codings[-3:]):
        try:
            if coding in ("gzip", "x-gzip", "deflate"):
                body, whole = _inflate(body, limit)
            elif coding == "br":
                decoder = brotli.Decompressor()
                body = decoder.process(body, output_buffer_limit=limit + 1)
                whole = decoder.is_finished()
            else:
                whole = coding not in ("zstd", "compress")
        except (zlib.error, brotli.error):
            return b"", TransportError.CUT
        if len(body) > limit:
            return body, TransportError.TOO_LARGE
        if not whole:
            return body, TransportError.CUT
    return body, None


def _inflate(packed: bytes, limit: int) -> tuple[bytes, bool]:
    # Some servers leave the zlib wrapper off "deflate". What follows the stream is ignored.
    wrapped = packed.startswith((b"\x1f\x8b", b"\x78"))
    decoder = zlib.decompressobj(47 if wrapped else -15)
    body = decoder.decompress(packed, limit + 1)
    # Some never close the stream after the last byte of the page.
    return body, decoder.eof or body[-32:].rstrip().lower().endswith(b"</html>")
