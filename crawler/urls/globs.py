"""Patterns in which only `*` is special, as users' rules and robots.txt write them."""

import re
from collections.abc import Iterable
from itertools import product

from crawler.urls.escapes import comparable, escape_bytes, escape_forbidden
from crawler.urls.resolve import absolute
from crawler.urls.site import host_of, target_of, without_www

_WITH_HOST = re.compile(r"(?:https?|\*)://([^/?]*)(.*)", re.IGNORECASE | re.DOTALL)
_CHARSETS = ("utf-8", "gb18030")


def spellings(text: str) -> list[str]:
    """How a URL may carry typed text: the path and the query each in UTF-8 or in GBK."""
    if text.isascii():
        return [text]
    path, mark, query = text.partition("?")
    return sorted(
        {
            escape_bytes(path.encode(first, "replace") + (mark + query).encode(second, "replace"))
            for first, second in product(_CHARSETS, repeat=2)
        }
    )


def wildcard_regex(pattern: str, *, to_the_end: bool = True) -> str:
    """A regex for `comparable` text. Atomic groups keep any number of stars linear in time."""
    first, *rest = (re.escape(comparable(escape_forbidden(p))) for p in pattern.split("*"))
    end = ""
    if to_the_end:
        end = rf".*{rest.pop()}\Z" if rest else r"\Z"
    return first + "".join(f"(?>.*?{piece})" for piece in rest if piece) + end


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches the `comparable` text that one of these typed patterns covers whole."""
    regexes = [wildcard_regex(spelling) for p in patterns for spelling in spellings(p)]
    return re.compile("|".join(regexes) or "(?!)")


class Glob:
    """A user's pattern for a path and query. Typed as a full URL, it holds for that host only."""

    def __init__(self, typed: str, origin: str) -> None:
        self.typed = typed
        host, pattern = _split_host(typed.strip(), without_www(host_of(origin)))
        if pattern.startswith(("?", "&")):
            pattern = "*" + pattern
        elif not pattern.startswith(("/", "*")):
            pattern = "/" + pattern
        self._host = any_of([host]) if host else None
        self._target = any_of([pattern])

    def matches(self, url: str) -> bool:
        if not self._target.match(comparable(target_of(url))):
            return False
        if self._host is None:
            return True
        host = escape_forbidden(without_www(host_of(url)))
        return bool(self._host.match(host) or self._host.match("www." + host))


def _split_host(typed: str, own_host: str) -> tuple[str, str]:
    if without_www(typed.partition("/")[0].lower()) == own_host:
        typed = "http://" + typed
    parts = _WITH_HOST.fullmatch(typed)
    if parts is None:
        return "", typed
    host, pattern = parts.groups()
    if not pattern and host.endswith("*"):
        pattern = "*"
    url = absolute("http://" + host.removesuffix(":443"))
    return without_www(host_of(url) if url else host), pattern
