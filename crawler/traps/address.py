"""What an address says about its place among similar addresses."""

import re
from functools import lru_cache
from typing import NamedTuple

Term = tuple[str, str]
"""One choice that an address makes: a parameter's name, or SEGMENT, and a value."""
SEGMENT = "/"
DAYS, MONTHS = "days", "months"

_CALENDAR = re.compile(r"calend|kalend|agenda|schedule|rili|^cal$|^events?$", re.I)
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cgi|do|action)$")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_SESSION_NAMES = ("s", "sid", "sess", "session", "sessid", "token", "rnd", "rand", "_")
_TOKEN = re.compile(
    r"(?<![%\w])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # a UUID
    rf"|(?:{'|'.join(f'(?<=[?&]{name}=)' for name in _SESSION_NAMES)})[\w-]{{5,200}}(?![^&])"
    r"|(?:0\.)?\d{9,200}"  # a time or a random number
    r"|(?=[a-z]{0,63}\d)(?=\d{0,63}[a-z])(?:[0-9a-f]{8,200}|[0-9a-z]{12,200})"
    r"|(?-i:(?=[a-z]{0,9}[A-Z])(?=[A-Z]{0,9}[a-z]))[a-z]{16,200}|[a-z]{24,200})(?![^\W_])",
    re.I,
)
_NUMBER = re.compile(r"(?<!%)(?<!%[0-9A-F])(?:(?<=[=/])-)?\d+", re.I)
_LAST_NUMBER = re.compile(r"-?(?<!\d)\d+(?=\D*$)")
_MONTH = r"(?:0?[1-9]|1[0-2]|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DATE = re.compile(
    rf"(?<![^\W_])(?:(?:19|2[01])\d\d(?:[-/_.]|%2F){_MONTH}(?P<day>(?:[-/_.]|%2F)[0-3]?\d)?"
    r"|(?:19|2[01])\d\d(?:0[1-9]|1[0-2])(?P<packed>[0-3]\d)?)(?:/|\.[a-z]{3,5})?$",
    re.I,
)
_DATE_NAME = re.compile(r"(?:^|[\W_])(?:(?P<day>day|date|week)|month|year|ym)$", re.I)
_PAGE_NAME = re.compile(r"(?:cur|current)?_?page_?(?:d|no|num|number|index)?|pg|pn|start|offset")
_PAGE_IN_PATH = re.compile(r"(?:/(?:page[-/_]?|p|index_|list_)\d+(?:\.[a-z]{3,5})?)/?$")
_CODE = re.compile(r"[a-z]?\d*")
_LAST_CODE = re.compile(r"(?<=[-_])\d+(?=(?:\.[a-z]+)?$)")
_INCIDENTAL = re.compile(r"\w{1,30}(?<!id)=", re.I)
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
    """DAYS or MONTHS, if it stands for a date."""
    tokenless: str
    """The whole address, with its random token masked."""
    token: Term | None
    """Where that token stands, as a parameter's name or the path before it, and the token."""

    @property
    def repeats(self) -> int:
        """Segments that occur again. Two equal numbers are chance, as in /2027/05/05/."""
        words = [segment for segment in self.segments if not segment.isdigit()]
        return len(words) - len(set(words))


def pattern_of(url: str) -> str:
    """A glob on path and query for the family of addresses that `url` belongs to."""
    return parse(url).pattern


@lru_cache(maxsize=4096)
def parse(url: str) -> Address:
    start = url.find("/", len("https://"))
    origin, target = url[:start], url[start:]
    path, mark, query = target.partition("?")
    route, pairs = _split_query(query)
    unpaged = _without_page(path)
    # On its own, p is the id of a WordPress post.
    chosen = [
        (name, value)
        for name, value in pairs
        if not (_PAGE_NAME.fullmatch(name.lower()) or (name == "p" and len(pairs) > 1))
    ]
    numbered = unpaged != path or len(chosen) < len(pairs)
    tokenless, token = _find_token(target)
    period, undated = _find_date(unpaged, chosen)

    masked_path = _NUMBER.sub("#", _TOKEN.sub("*", path) if token else path)
    shape = f"{origin}{masked_path}?{route}{sorted({name for name, _ in pairs})}"
    if period or numbered:
        series = f"{origin}{_DATE.sub('', unpaged)}?{route}{sorted(undated)}{period}"
        series = _TOKEN.sub("*", series) if token else series
    else:
        series = origin + _LAST_NUMBER.sub("#", tokenless)
    if token and is_incidental(token[0]) and not (period or numbered):
        pattern = f"/*{'?' if query.startswith(token[0]) else '&'}{token[0]}*"
    else:
        pattern = _glob(path) + (f"?{route}*" if mark else "")
    return Address(
        pattern,
        shape,
        series,
        frozenset(_path_terms(unpaged) + _query_terms(chosen)),
        tuple(filter(None, path.split("/"))),
        numbered,
        period,
        origin + tokenless,
        token,
    )


def is_incidental(place: str) -> bool:
    """Whether a token in this place is more likely a session or a cache buster than a name."""
    return place == "sid=" or bool(_INCIDENTAL.fullmatch(place))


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


def _without_page(path: str) -> str:
    if _codes(path.rpartition("/")[2]):
        return _LAST_CODE.sub("", path)
    return _PAGE_IN_PATH.sub("/", path)


def _find_token(target: str) -> tuple[str, Term | None]:
    """The last in the query or else the first in the path, as that is where sessions go."""
    found = list(_TOKEN.finditer(target))
    if not found:
        return target, None
    in_query = "?" in target[: found[-1].start()]
    token = found[-1 if in_query else 0]
    before = target[: token.start()]
    return f"{before}*{target[token.end() :]}", (re.split("[?&]", before)[-1], token[0])


def _find_date(path: str, pairs: list[Term]) -> tuple[str | None, list[Term]]:
    """The period that the address stands for, and the parameters that are no part of its date."""
    names = {name for name, _ in pairs}
    initials = {"y", "m", "d"} if names >= {"y", "m"} or names >= {"year", "m"} else set()
    is_day = []
    if date := _DATE.search(path):
        is_day.append(bool(date["day"] or date["packed"]))
    others = []
    for name, value in pairs:
        if date := _DATE.match(value):
            is_day.append(bool(date["day"] or date["packed"]))
        elif named := _DATE_NAME.search(name):
            is_day.append(bool(named["day"]))
        elif name in initials:
            is_day.append(name == "d")
        else:
            others.append((name, value))
    if not is_day:
        return None, others
    by_month = "/month/" in path or any(value == "month" for _, value in others)
    return (DAYS if any(is_day) and not by_month else MONTHS), others


def _codes(segment: str) -> list[str]:
    """In list-3-0-12-0-1.html each place is a filter, but for the page at the end."""
    codes = re.split("[-_]", segment.partition(".")[0])[1:]
    plain = sum(bool(_CODE.fullmatch(code)) for code in codes)
    return codes if plain >= max(4, len(codes) - 3) else []


def _path_terms(path: str) -> list[Term]:
    segments = [segment for segment in path.split("/") if segment]
    codes = _codes(segments[-1]) if segments else []
    coded = [(str(place), code) for place, code in enumerate(codes) if code not in _UNSET]
    if codes:
        segments.pop()
    return coded + [(SEGMENT, part) for segment in segments for part in _SEVERAL.split(segment)]


def _query_terms(pairs: list[Term]) -> list[Term]:
    return [
        (name, part)
        for name, value in pairs
        for part in _SEVERAL.split(_TOKEN.sub("*", value))
        if part
    ]
