"""What a body is, and unpacking it within a limit.

libcurl can unpack too, but it takes a gzip stream that stops halfway for a whole page, and refuses
pages with a mistaken label such as `Content-Encoding: utf-8`, which browsers show.
"""

import re
import zlib
from collections.abc import Mapping
from email.message import Message
from functools import lru_cache

import brotli  # type: ignore[import-untyped]

from crawler.fetch.messages import TransportError

ACCEPT_ENCODING = "gzip, br"

_HTML_TYPES = ("text/html", "application/xhtml+xml")
# WHATWG MIME Sniffing 5.1: these say no more than a missing header does.
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown")
# As in browsers, a space ends the type too: "text/html charset=utf-8" is HTML.
_MEDIA_TYPE = re.compile(r"(?:^|[,\n])[ \t]*+([\w.+-]++/[\w.+-]++)(?=[\s;,(]|$)", re.ASCII)
_QUOTED = re.compile(r'"[^"\n]*"')
_DOCUMENT_TYPE = re.compile(
    r"text/rtf|application/(?:x-|vnd\.)?(?:pdf|rtf|(?:ms-?)?(?:word|excel|powerpoint|works)"
    r"|docx?|xlsx?|pptx?|openxmlformats-officedocument|oasis\.opendocument"
    r"|wps|wps-office|ks(?:wps|et|dps))(?:\..*)?"
)
# What servers send for an ending that they do not know, and what download scripts send.
_VAGUE_TYPE = re.compile(r"text/plain|.*(?:octet-?stream|download|unknown|binary)|application/zip|")
_DOCUMENT_ENDING = re.compile(r"\.(?:pdf|rtf|(?:doc|xls|ppt|pps)[xm]?|od[tsp]|wps|et|dps)$", re.I)
# The tags of MIME Sniffing 7.1, and a few more that real pages open with.
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s)*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head"
    rb"|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|meta|link|frameset)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_SNIFFED = 8192


def declares_html(headers: Mapping[str, str]) -> bool | None:
    """None if only the body can tell."""
    if "content-disposition" in headers and is_document(headers, ""):
        return False
    media_type = _media_type(headers.get("content-type", ""))
    return None if media_type in _UNKNOWN_TYPES else media_type in _HTML_TYPES


def is_document(headers: Mapping[str, str], url: str) -> bool:
    """Whether the headers of a response from `url` announce a PDF or an Office file."""
    media_type = _media_type(headers.get("content-type", ""))
    if _DOCUMENT_TYPE.fullmatch(media_type):
        return True
    is_attachment, name = _disposition(headers.get("content-disposition", ""))
    # A download script that names no type gets PHP's default, text/html.
    if not (is_attachment or _VAGUE_TYPE.fullmatch(media_type)):
        return False
    path, _mark, query = url.partition("?")
    names = [name] if name else [path, *query.split("&")]
    return any(map(_DOCUMENT_ENDING.search, names))


@lru_cache(maxsize=64)
def _media_type(content_type: str) -> str:
    """Empty if there is none. Of several the last valid one counts, as in a browser."""
    found: list[str] = _MEDIA_TYPE.findall(_QUOTED.sub("", content_type))
    return found[-1].lower() if found else ""


def _disposition(value: str) -> tuple[bool, str]:
    """Whether a Content-Disposition says to save the body, and under what name (RFC 6266)."""
    if not value:
        return False, ""
    message = Message()
    message["content-disposition"] = value.rpartition("\n")[2]
    return message.get_content_disposition() == "attachment", message.get_filename("")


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
