"""Dates as people write them, in Chinese and in the main European languages."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from crawler.clock import BEIJING, BEIJING_OFFSET
from crawler.page.times import parse_time

_MONTH_NAMES = (
    "january januar jänner janvier janv enero ene gennaio janeiro januari stycznia января",
    "february februar février févr fév febrero febbraio fevereiro fev februari lutego февраля",
    "march märz maerz mär mrz mars marzo março maart mrt marca марта",
    "april avril avr abril abr aprile kwietnia апреля",
    "may mai mayo maggio maio mei maj maja мая",
    "june juni juin junio giugno junho czerwca июня",
    "july juli juillet juil julio luglio julho lipca июля",
    "august août aout agosto ago augustus augusti sierpnia августа",
    "september sept septembre septiembre settembre setembro set września сентября",
    "october oktober okt octobre octubre ottobre outubro out października октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря",
)
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in (names[:3], *names.split())
}
_NUMERALS = (*"一二三四五六七八九十", "十一", "十二")
_MONTHS |= {f"{numeral}月": number for number, numeral in enumerate(_NUMERALS, 1)}
_CHINESE_MONTH = r"(?:[0-9][0-9]?\s?|十?[一二三四五六七八九十])月"
_ORDINAL = r"(?:st|nd|rd|th|er|[.º°])?"
_YEAR = r"(?:19|20)[0-9]{2}"
_NUMBER = re.compile(r"[0-9]+")
_DATE = re.compile(
    rf"""(?:
        (?P<y1>{_YEAR}) \s?[-/.年년]\s? (?P<m1>[0-9][0-9]?) \s?[-/.月월]\s? (?P<d1>[0-9][0-9]?)
            (?:\s?[日号일])?
      | (?<![0-9][-/.]) (?P<a>[0-9][0-9]?) \s?(?P<mark>[-/.年])\s? (?P<b>[0-9][0-9]?)
            \s?(?:(?P=mark)|月)\s? (?P<c>{_YEAR}(?!:)|[0-9][0-9]) 日?
      | (?P<day>[0-9][0-9]?) {_ORDINAL}
            (?: [-\s]? (?:de\s|of\s)? (?P<month>[^\W\d]{{3,12}}|{_CHINESE_MONTH})
                [.,]{{0,2}} [-\s]? (?:del?\s)?
              | \s?,\s? | \s )
            (?P<year>{_YEAR})
    ) (?! [0-9](?![0-9]?:) | [-/.][0-9]+(?![0-9:]) )""",
    re.VERBOSE | re.IGNORECASE,
)
_MONTH_BEFORE = re.compile(
    rf"(?<![a-zà-ÿ])([a-zà-ÿ]{{3,10}}|{_CHINESE_MONTH})\.?\s?$", re.IGNORECASE
)
_CLOCK = re.compile(
    r"""\s?(?:[(（]?(?:星期|周)[一二三四五六日天][)）]?)? [\s,T|@–-]{0,3} (?:at\s|um\s|à\s)?
    (上午|下午|晚上)?\s? ([01]?[0-9]|2[0-3]) [:：时] ([0-5][0-9]) (?:[:：]([0-5][0-9]))?
    (?:\s?([ap])\.?m\b)? (?:\s?[(（]?(UTC|GMT)(?![-+]))?""",
    re.VERBOSE | re.IGNORECASE,
)
_TIMESTAMP = re.compile(r"1[0-9]{9}(?:[0-9]{3})?")
_YEAR_FIRST = ("zh", "ja", "ko")


class WrittenDate(NamedTuple):
    time: int
    start: int
    end: int
    has_clock: bool
    has_century: bool


def find_dates(line: str, language: str) -> Iterator[WrittenDate]:
    """`language` is a lower-case tag, which tells 03/04/2020 from 04/03/2020. It may be empty."""
    end = 0
    for number in _NUMBER.finditer(line):
        start = number.start()
        if start < end or not (match := _DATE.match(line, start)):
            continue
        month = match["month"]
        if match["day"] and not month:
            if not (name := _MONTH_BEFORE.search(line, max(0, start - 12), start)):
                continue
            month, start = name[1], name.start()
        clock = _CLOCK.match(line, match.end())
        try:
            midnight = datetime(*_day(match, month, language), tzinfo=BEIJING)
        except ValueError:
            continue
        time, end = int(midnight.timestamp()) + _seconds(clock), (clock or match).end()
        yield WrittenDate(time, start, end, bool(clock), len(match["c"] or "") != 2)


def read_value(value: str, language: str) -> int | None:
    """The time in an attribute or a field that holds nothing else."""
    value = value.strip()
    if _TIMESTAMP.fullmatch(value):
        return int(value[:10])
    if (time := parse_time(value)) is not None:
        return time
    found = find_dates(" ".join(value[:80].split()), language)
    return next((date.time for date in found if date.has_century), None)


def _day(match: re.Match[str], month: str | None, language: str) -> tuple[int, int, int]:
    """Raises ValueError if the numbers are no date, or could be either of two."""
    if match["y1"]:
        return int(match["y1"]), int(match["m1"]), int(match["d1"])
    if month:
        number = int(month[:-1]) if month[0].isdigit() else _MONTHS.get(month.lower(), 0)
        return int(match["year"]), number, int(match["day"])
    a, b, c, mark = int(match["a"]), int(match["b"]), int(match["c"]), match["mark"]
    is_year_first = language.startswith(_YEAR_FIRST)
    if c < 100:
        if mark == "年" or (is_year_first and len(match["a"]) == 2 and mark != "."):
            return 2000 + a, b, c
        if is_year_first or mark == "-" or (mark == "." and len(match["b"]) < 2):
            raise ValueError("a version or a serial number")
        c += 2000
    if b > 12:
        return c, a, b
    if a > 12 or a == b or (mark == "." and language != "en-us"):
        return c, b, a
    if language in ("", "en") or is_year_first:
        raise ValueError("the order is unknown")
    return (c, a, b) if language == "en-us" else (c, b, a)


def _seconds(clock: re.Match[str] | None) -> int:
    """Since midnight in Beijing, which is also the zone of a time that names none."""
    if not clock:
        return 0
    before, hours, minutes, seconds, after, is_utc = clock.groups("")
    hour = int(hours)
    if half := before or after:
        hour = hour % 12 + (0 if half in ("上午", "a", "A") else 12)
    return hour * 3600 + int(minutes) * 60 + int(seconds or 0) + BEIJING_OFFSET * bool(is_utc)
