"""From a link to the absolute URL that a browser would request, in a form fit for a sitemap."""

import codecs
import re
from urllib.parse import quote

import can_ada

from crawler.urls.escapes import escape_bytes, escape_forbidden

_PLAIN = re.compile(r"https?://[a-z0-9._:-]+/[A-Za-z0-9\-._~!$&'()*+,;=:@/?]*")
_PARTS = re.compile(r"(https?://)([^/@]*@)?([a-z0-9._~!$&'()*+,;=:\[\]-]+)(/[^#]*)")
_SAME_EVERYWHERE = ("/", "http://", "https://", "javascript:", "mailto:", "tel:")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_UNSEEN = " \t\r\n\xa0\u3000\ufeff\u200b\u200e\u200f\u202a\u202c"

# Where Python's codec of that name is missing or narrower, or browsers send UTF-8 instead.
_CODECS = {
    "Big5": "cp950",
    "EUC-KR": "cp949",
    "ISO-8859-8-I": "iso8859-8",
    "Shift_JIS": "cp932",
    "UTF-16BE": "utf-8",
    "UTF-16LE": "utf-8",
    "replacement": "utf-8",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "x-user-defined": "ascii",
}


def resolve(href: str, base: str, encoding: str = "UTF-8") -> str | None:
    """The http(s) URL that `href` names on a page at `base` in `encoding`, with no fragment."""
    if not href.isascii():
        href = _SURROGATE.sub("\ufffd", href)
        if encoding != "UTF-8":
            href = _encode_query(href, _CODECS.get(encoding, encoding))
    # The base is parsed each time: can_ada complains at exit of any URL that a cache still holds.
    try:
        url = (can_ada.parse(base) + href).href
    except ValueError:
        return None
    return url if _PLAIN.fullmatch(url) else _made_valid(url)


def resolve_header(value: str, base: str) -> str | None:
    """Resolve a Location or Link value that was read as Latin-1."""
    return resolve(escape_bytes(value.encode("latin-1", "replace")), base)


def absolute(text: str) -> str | None:
    """The URL that a user typed or listed, or None unless it is a whole http(s) address."""
    try:
        url = can_ada.parse(text.strip(_UNSEEN)).href
    except (ValueError, TypeError):  # TypeError: undecodable bytes from the command line.
        return None
    return url if _PLAIN.fullmatch(url) else _made_valid(url)


def depends_on_base(href: str) -> bool:
    """False only if `href` resolves alike against every base of one origin, in any charset."""
    return not (href.startswith(_SAME_EVERYWHERE) and (href.isascii() or "?" not in href))


def _made_valid(url: str) -> str | None:
    parts = _PARTS.match(url)
    if parts is None:
        return None
    scheme, credentials, host, target = parts.groups("")
    return scheme + escape_forbidden(credentials) + host + escape_forbidden(target)


def _encode_query(href: str, codec: str) -> str:
    """Ada knows only UTF-8, so the query gets its page's charset beforehand."""
    path, mark, query = href.partition("#")[0].partition("?")

    def encode(text: re.Match[str]) -> str:
        raw = text[0].encode(codec, "sitecomb.reference")
        return escape_bytes(raw).replace("#", "%23")

    # The final "#" keeps spaces before a fragment from being trimmed as the link's end.
    return path + mark + _BEYOND_ASCII.sub(encode, query) + ("#" if "#" in href else "")


def _as_reference(error: UnicodeError) -> tuple[str, int]:
    """Browsers send a character that the charset lacks as an escaped "&#N;"."""
    assert isinstance(error, UnicodeEncodeError)
    return quote(f"&#{ord(error.object[error.start])};"), error.start + 1


codecs.register_error("sitecomb.reference", _as_reference)
