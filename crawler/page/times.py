"""Times as pages and headers state them, in Unix seconds."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import lru_cache

from crawler.clock import BEIJING

EARLIEST = int(datetime(1995, 1, 1, tzinfo=BEIJING).timestamp())
CLOCK_SLACK = 2
"""A time this many seconds from the moment of the response is a clock, not a date."""

_LONGEST = 64
_MISTAKEN_T = re.compile(r"(?<=-\d\d)CST(?=\d)")
_SPELLED = re.compile(
    r"""(\d{4}) \s?[-/.年]\s? (\d\d?) \s?[-/.月]\s? (\d\d?) \s?[日号]?
        (?:\s?(?:星期|周)[一二三四五六日天])?
        (?: [T\s]? (上午|下午|晚上)? \s? (\d\d?) [:：时点] (\d\d?) 分?
            (?:[:：]? (\d\d?) (?:[.,]\d+)? 秒?)? \s? ([AP]M)? )?
        \s? (Z|UTC|GMT|CST)? (?:([-+]) (\d\d?) :? (\d\d)?)?""",
    re.VERBOSE,
)


def parse_time(text: str) -> int | None:
    """Reads ISO 8601, the usual Chinese spellings and e-mail dates. No zone means Beijing."""
    # PHP turns the T of an ISO pattern into the zone's name.
    text = _MISTAKEN_T.sub("T", " ".join(text.split()).upper())
    if len(text) > _LONGEST:
        return None
    for read in (_spelled, datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = read(text)
            return int(moment.replace(tzinfo=moment.tzinfo or BEIJING).timestamp())
        except (ValueError, OverflowError):
            continue
    return None


def plausible(seconds: float, now: float) -> bool:
    return EARLIEST <= seconds <= now


def header_time(headers: Mapping[str, str], now: float) -> int | None:
    """`Last-Modified`, unless it is untrue or only tells when the response was made."""
    modified = _http_time(headers.get("last-modified"))
    if modified is None or not plausible(modified, now):
        return None
    sent = _http_time(headers.get("date")) or now
    age = headers.get("age", "").strip()
    # A cache that renews Date still gives away, in Age, when the origin answered.
    made = sent - int(age) if age.isdecimal() and len(age) < 12 else sent
    if modified >= sent - CLOCK_SLACK or abs(modified - made) <= CLOCK_SLACK:
        return None
    return modified


def _spelled(text: str) -> datetime:
    match = _SPELLED.fullmatch(text)
    if not match:
        raise ValueError(text)
    year, month, day, before, hour, minute, second, after, zone, sign, hours, minutes = (
        match.groups("")
    )
    clock = int(hour or 0)
    if half := before or after:
        clock = clock % 12 + (0 if half in ("上午", "AM") else 12)
    if sign:
        offset = timezone(timedelta(hours=int(sign + hours), minutes=int(sign + (minutes or "0"))))
    else:
        offset = BEIJING if zone in ("", "CST") else UTC
    return datetime(
        int(year), int(month), int(day), clock, int(minute or 0), int(second or 0), tzinfo=offset
    )


@lru_cache(maxsize=64)
def _http_time(value: str | None) -> int | None:
    if not value:
        return None
    try:
        moment = parsedate_to_datetime(value.partition("\n")[0])
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return None
