"""The text that sitemap XML is made of: frames, escapes and dates.

Files are formatted as strings, because building an element for each field takes several times as
long, and splitting has to know an entry's bytes before it is written.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from html import unescape

from crawler.clock import DAY
from crawler.exporters.profiles import NAMESPACES, Profile

_START = b'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by sitecomb -->\n'
# XML 1.0, section 2.2: these cannot appear even as references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_ours(head: bytes) -> bool:
    """Whether sitecomb wrote the XML that starts with `head`: 100 bytes or more, not gzipped."""
    return _START.splitlines()[1] in head[:100]


def frame(root: str, prefixes: Iterable[str] = ()) -> tuple[bytes, bytes]:
    """What comes before a file's records, and what comes after."""
    declared = "".join(f' xmlns:{prefix}="{NAMESPACES[prefix]}"' for prefix in prefixes)
    opening = f'<{root} xmlns="{NAMESPACES["sitemap"]}"{declared}>\n'
    return _START + opening.encode(), f"</{root}>\n".encode()


def escape(text: str) -> str:
    """For content or an attribute, where `text` has no illegal character, as a URL has none."""
    return (
        text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace('"', "&quot;")
        .replace("'", "&apos;")
    )


def url_of(record: str) -> str:
    """The address in an XML record or a txt line."""
    _before, is_xml, rest = record.partition("<loc>")
    return unescape(rest.partition("</loc>")[0]) if is_xml else record.rstrip("\n")


def legible(text: str) -> str:
    """A site's own words on one line, less the characters that XML cannot hold."""
    return _ILLEGAL.sub("", " ".join(text.split())).strip()


def element(name: str, text: str) -> str:
    return f"<{name}>{escape(legible(text))}</{name}>"


def format_time(seconds: int, profile: Profile) -> str:
    """A W3C date, with time and zone where the profile wants them."""
    days, rest = divmod(seconds + profile.utc_offset, DAY)
    if profile.date_only:
        return _day(days)
    return f"{_day(days)}T{_clock(rest // 60)}:{rest % 60:02}{_zone(profile.utc_offset)}"


@lru_cache(maxsize=1 << 14)
def _day(days: int) -> str:
    return (date(1970, 1, 1) + timedelta(days)).isoformat()


@cache
def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


@cache
def _zone(offset: int) -> str:
    return ("-" if offset < 0 else "+") + _clock(abs(offset) // 60)
