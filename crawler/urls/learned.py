"""Drops the parameters that a site has shown to change nothing. `site.parameters` finds them."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from crawler.urls.params import PRESUMED_SESSION

# Values that stand for a kind of value. No URL holds "<".
ANY_TOKEN = "<token>"
ANY_OTHER = "<other>"

_TOKEN = re.compile(r"(?!(?:19|20)\d\d(?:-?\d\d){2}\Z)(?:(?=\D*\d)[\w.~-]{8,}|[\w.~%+=/-]{16,})")
_BEYOND_ASCII = re.compile(r"%[89A-Fa-f]")
# Page numbers, small ids and days come to matter as a site grows, whatever they do today.
_COUNTED = re.compile(r"-?\d{1,2}|(?:19|20)\d\d(?:[-/]?\d\d?){0,2}")
_IS_SESSION = re.compile(PRESUMED_SESSION).match
_NUMBERS = re.compile(r"\d+")
_SCRIPT = re.compile(r"\.(?:php|as[ph]?x?|jspx?|do|action|cgi|cfm)\Z", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z]{0,16}(?:\.\w+)?")


class Parameter(NamedTuple):
    scope: str
    """A path with `*` for its ids and slugs, then the names of the other parameters."""
    name: str
    value: str
    """One value, ANY_TOKEN or ANY_OTHER."""


class Occurrence(NamedTuple):
    parameter: Parameter
    """With the value that the URL has."""
    kind: str | None
    """ANY_TOKEN or ANY_OTHER; None for a value that goes only on evidence of its own."""
    url: str
    twin: str
    """The URL without the parameter."""

    @property
    def general(self) -> Parameter | None:
        scope, name, _ = self.parameter
        return Parameter(scope, name, self.kind) if self.kind else None


def is_token(value: str) -> bool:
    """Whether it looks made by a machine: a time, a random number, a hash."""
    return value == ANY_TOKEN or bool(_TOKEN.fullmatch(value) and not _BEYOND_ASCII.search(value))


def occurrences(url: str, origin: str, is_wanted: Callable[[str], object]) -> Iterator[Occurrence]:
    """One for each "name=value" pair of the URL that `is_wanted`."""
    address, _, query = url.partition("?")
    pairs = query.split("&")
    for position, pair in enumerate(pairs):
        name, equals, value = pair.partition("=")
        if equals and is_wanted(pair):
            others = [*filter(None, pairs[:position]), *filter(None, pairs[position + 1 :])]
            twin = f"{address}?{'&'.join(others)}" if others else address
            kind = (
                ANY_TOKEN if is_token(value) else None if _COUNTED.fullmatch(value) else ANY_OTHER
            )
            scope = scope_of(twin, origin, is_wide=kind == ANY_TOKEN)
            yield Occurrence(Parameter(scope, name, value), kind, url, twin)


def scope_of(url: str, origin: str, is_wide: bool) -> str:
    """Addresses that one piece of the site's code is likely to answer.

    A plain word in the path is kept as the name of such code, but not in the `is_wide` scope of a
    token: that has to cover pages with one-word slugs, or their crawl would never end.
    """
    address, _, query = url.partition("?")
    start = address.find("/", 8)
    segments = address[start + 1 :].split("/")
    for position, segment in enumerate(segments):
        is_section = position == 0 and len(segments) > 1 and any(segments[1:])
        is_word = (is_section or not is_wide) and _WORD.fullmatch(segment)
        if segment and not is_word and not _SCRIPT.search(segment):
            segments[position] = "*"
    scope = f"{'' if address[:start] == origin else address[:start]}/{'/'.join(segments)}"
    if not query:
        return scope
    names = {pair.partition("=")[0] for pair in query.split("&")}
    return f"{scope}?{_NUMBERS.sub('*', '&'.join(sorted(names)))}"


class LearnedParameters:
    def __init__(self, origin: str) -> None:
        self._origin = origin
        self.on_drop: Callable[[Parameter, Occurrence, str], None] | None = None
        """Told of each drop, with the URL that is left in the end."""
        self.load({}, 0)

    def load(self, is_dropped: Mapping[Parameter, bool], version: int) -> None:
        self._is_dropped, self.version = is_dropped, version
        names = {re.escape(known.name) + "=" for known, drop in is_dropped.items() if drop}
        pairs = "|".join([*sorted(names), PRESUMED_SESSION])
        self._is_wanted = re.compile(pairs).match
        self.may_drop = re.compile(f"[?&](?:{pairs})").search

    def first_drop(
        self, url: str, is_kept: Callable[[str, str], bool]
    ) -> tuple[Parameter, Occurrence] | None:
        """What drops a pair of this URL. One at a time: each of two may make the other needless."""
        for found in occurrences(url, self._origin, self._is_wanted):
            parameter, general = found.parameter, found.general
            if not self._is_dropped.get(parameter):
                is_session = bool(_IS_SESSION(f"{parameter.name}={parameter.value}"))
                if general is None or not self._is_dropped.get(general, is_session):
                    continue
                parameter = general
            if not is_kept(url, parameter.name):
                return parameter, found
        return None
