"""What an address says about its place among similar addresses."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

Term = tuple[str, str]
"""One choice that an address makes: a parameter's name, or SEGMENT, and a value."""
SEGMENT = "/"

_CALENDAR = re.compile(r"calend|kalend|agenda|schedule|rili|^cal$|^events?$", re.I)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cgi|do|action)$")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_TOKEN = re.compile(
    r"(?<![%\w])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:0\.)?\d{9,}"
    r"|(?=[a-f]{0,31}\d)(?=\d{0,8}[a-f])[0-9a-f]{8,}"
    r"|(?=[a-z]{0,31}\d)(?=\d{0,8}[a-z])[0-9a-z]{12,}|[a-z]{24,})(?![^\W_])",
    re.I,
)
_NUMBER = re.compile(r"(?<!%)(?<!%[0-9A-F])(?:(?<=[=/])-)?\d+", re.I)
_LAST_NUMBER = re.compile(r"-?(?<!\d)\d+(?=\D*$)")
_MONTH = r"(?:0?[1-9]|1[0-2]|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DATE = re.compile(
    rf"(?<![^\W_])(?:\d{{4}}(?:[-/_.]|%2F){_MONTH}(?P<day>(?:[-/_.]|%2F)[0-3]?\d)?"
    r"|(?:19|2[01])\d\d(?:0[1-9]|1[0-2])(?P<packed>[0-3]\d)?)(?:/|\.[a-z]{3,5})?$",
    re.I,
)
_DATE_NAME = re.compile(r"(?:^|[\W_])(?:(?P<day>day|date|week)|month|year|ym)$", re.I)
_PAGE_NAME = re.compile(r"(?:cur|current)?_?page_?(?:d|no|num|number|index)?|pg|pn|start|offset")
_PAGE_IN_PATH = re.compile(r"(?:/(?:page[-/_]?|p|index_|list_)\d+(?:\.[a-z]{3,5})?)/?$")
_CODED = re.compile(r"[^-_]*(?:[-_](?:[a-z]?\d*|[^-_]*(?=--))(?=[-_.]|$)){4,}(?:\.[a-z]+)?")
_SEVERAL = re.compile(r"[,+|~]|%2C|%7C", re.I)
# Parameters by which one script serves different kinds of page.
_ROUTES = frozenset(
    {"a", "ac", "act", "action", "app", "c", "controller", "do", "m", "mod", "module", "op"}
    | {"option", "r", "route", "task"}
)
_UNSET = frozenset({"", "0", "all"})


class Address(NamedTuple):
    pattern: str
    shape: str
    """Equal for addresses that differ only in numbers, dates and tokens."""
    series: str
    """Equal for the pages of one list."""
    terms: frozenset[Term]
    segments: tuple[str, ...]
    numbered: bool
    """It names a page of a list."""
    period: str | None
    """In a calendar, "days" or "months"."""
    tokenless: str | None
    """The address with its random tokens masked, if it has any."""

    @property
    def repeats(self) -> int:
        """Segments that occur again. Two equal numbers are chance, as in /2027/05/05/."""
        words = [segment for segment in self.segments if not segment.isdigit()]
        return len(words) - len(set(words))


def pattern_of(url: str) -> str:
    """A glob on path and query for the family of addresses that `url` belongs to."""
    return parse(url).pattern


def parse(url: str) -> Address:
    _, host, path, query, _ = urlsplit(url)
    route, pairs = _split_query(query)
    unpaged, numbered = _PAGE_IN_PATH.subn("/", path)
    chosen = [(name, value) for name, value in pairs if not _PAGE_NAME.fullmatch(name.lower())]
    is_numbered = bool(numbered) or len(chosen) < len(pairs)
    target = f"{path}?{query}" if query else path
    tokenless, tokens = _TOKEN.subn("*", target)
    period = _period(unpaged, chosen)

    masked_path = _NUMBER.sub("#", _DATE.sub(_mask_date, tokenless.partition("?")[0]))
    shape = f"{host}{masked_path}?{route}{'&'.join(sorted({name for name, _ in pairs}))}"
    if period:
        series = shape
    elif is_numbered:
        series = _TOKEN.sub("*", f"{host}{unpaged}?{route}{sorted(chosen)}")
    else:
        series = host + _LAST_NUMBER.sub("#", tokenless)
    return Address(
        _glob(path) + (f"?{route}*" if query else ""),
        shape,
        series,
        frozenset(_path_terms(unpaged) + _query_terms(chosen)),
        tuple(filter(None, path.split("/"))),
        is_numbered,
        period,
        tokenless if tokens else None,
    )


def numbers_in(url: str) -> list[int]:
    return [int(digits[:18]) for digits in _NUMBER.findall(url)]


def _split_query(query: str) -> tuple[str, list[Term]]:
    """The leading parameters that choose the kind of page, as written, and the others."""
    fields = query.split("&") if query else []
    pairs = [(name, value) for name, _, value in (field.partition("=") for field in fields)]
    count = 0
    for name, value in pairs[:4]:
        if name not in _ROUTES or not value.replace("_", "").replace("/", "").isalpha():
            break
        count += 1
    return "&".join(fields[:count]), pairs[count:]


def _glob(path: str) -> str:
    """Keeps the section, and the first script or calendar in it."""
    first, *rest = path[1:].split("/")
    kept = ["", _mask(first)]
    if len(rest) > 1 and (_LANGUAGE.fullmatch(first) or kept[1] == "*"):
        kept.append(_mask(rest.pop(0)))
    if not (_SCRIPT.search(first) or _CALENDAR.search(first)):
        for index, segment in enumerate(rest):
            if _SCRIPT.search(segment) or _CALENDAR.match(segment):
                kept += ["*"] * bool(index) + [_mask(segment)]
                rest = rest[index + 1 :]
                break
    return re.sub(r"\*(?:/\*)+", "*/*", "/".join(kept + ["*"] * bool(rest)))


def _mask(segment: str) -> str:
    starts = [found.start() for mask in (_TOKEN, _NUMBER) if (found := mask.search(segment))]
    return segment[: min(starts)] + "*" if starts else segment


def _mask_date(date: re.Match[str]) -> str:
    return "<day>" if date["day"] or date["packed"] else "<month>"


def _period(path: str, pairs: list[Term]) -> str | None:
    found = set()
    for name, value in [("", path), *pairs]:
        if date := _DATE.match(value) if name else _DATE.search(value):
            found.add(bool(date["day"] or date["packed"]))
        elif value[-1:].isdigit() and (named := _DATE_NAME.search(name)):
            found.add(bool(named["day"]))
    names = {name for name, _ in pairs}
    if names >= {"y", "m"}:
        found.add(False)
    if not found:
        return None
    return "days" if True in found or "d" in names else "months"


def _path_terms(path: str) -> list[Term]:
    segments = [segment for segment in path.split("/") if segment]
    coded = []
    if segments and _CODED.fullmatch(segments[-1]):
        # As in /list-3-0-12-0-1.html: each place is a filter, and the last is the page.
        places = re.split("[-_]", segments.pop())[1:-1]
        coded = [(str(place), code) for place, code in enumerate(places) if code not in _UNSET]
    return coded + [(SEGMENT, part) for segment in segments for part in _SEVERAL.split(segment)]


def _query_terms(pairs: list[Term]) -> list[Term]:
    return [
        (name, part)
        for name, value in pairs
        for part in _SEVERAL.split(_TOKEN.sub("*", value))
        if part
    ]
