"""Dates as people write them, in Chinese and in the main European languages."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from crawler.clock import BEIJING, BEIJING_OFFSET
from crawler.page.times import parse_time

_MONTH_NAMES = (
    "january januar jänner janvier janv enero ene gennaio janeiro januari января",
    "february februar février fevrier févr fév febrero febbraio fevereiro fev februari февраля",
    "march märz maerz mär mrz mars marzo março maart mrt марта",
    "april avril avr abril abr aprile апреля",
    "may mai mayo maggio maio mei maj мая",
    "june juni juin junio giugno junho июня",
    "july juli juillet juil julio luglio julho июля",
    "august août aout agosto ago augustus augusti августа",
    "september sept septembre septiembre settembre setembro set сентября",
    "october oktober okt octobre octubre ottobre outubro out октября",
    "november novembre noviembre novembro ноября",
    "december dezember dez décembre decembre déc diciembre dic dicembre dezembro декабря",
)
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in (names[:3], *names.split())
}
_ORDINAL = r"(?:st|nd|rd|th|er|[.º°])?"
_DATE = re.compile(
    rf"""(?<![0-9]) (?:
        (?P<y1>(?:19|20)[0-9]{{2}}) \s?[-/.年년]\s? (?P<m1>[0-9]{{1,2}}) \s?[-/.月월]\s?
            (?P<d1>[0-9]{{1,2}}) (?:\s?[日号일])?
      | (?<![0-9][-/.]) (?P<a>[0-9]{{1,2}}) \s?(?P<mark>[-/.年])\s? (?P<b>[0-9]{{1,2}})
            \s?(?:(?P=mark)|月)\s? (?P<c>(?:19|20)[0-9]{{2}}(?!:)|[0-9]{{2}}) 日?
      | (?P<d2>[0-9]{{1,2}}){_ORDINAL} [-\s]? (?:de\s|of\s)?
            (?P<m2>[^\W\d]{{3,10}}|[0-9]{{1,2}}\s?月)
            [.,]{{0,2}} [-\s]? (?:del?\s)? (?P<y2>(?:19|20)[0-9]{{2}})
      | (?P<m3>(?<![a-zà-ÿ])[a-zà-ÿ]{{3,10}}|[0-9]{{1,2}}\s?月)
            \.?\s? (?P<d3>[0-9]{{1,2}}){_ORDINAL}
            (?:\s?,\s?|\s) (?P<y3>(?:19|20)[0-9]{{2}})
    ) (?! [0-9](?![0-9]?:) | [-/.][0-9]+(?![0-9:]) )""",
    re.VERBOSE | re.IGNORECASE,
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
    for match in _DATE.finditer(line):
        if not (day := _day(match, language)):
            continue
        hour = minute = second = 0
        offset = 0
        if clock := _CLOCK.match(line, match.end()):
            hour, minute, second = int(clock[2]), int(clock[3]), int(clock[4] or 0)
            if half := clock[1] or clock[5]:
                hour = hour % 12 + (0 if half in ("上午", "a", "A") else 12)
            offset = BEIJING_OFFSET if clock[6] else 0
        try:
            time = int(datetime(*day, hour, minute, second, tzinfo=BEIJING).timestamp()) + offset
        except ValueError:
            continue
        has_century = len(match["c"] or "") != 2
        yield WrittenDate(time, match.start(), (clock or match).end(), bool(clock), has_century)


def read_value(value: str, language: str) -> int | None:
    """The time in an attribute or a field that holds nothing else."""
    value = value.strip()
    if _TIMESTAMP.fullmatch(value):
        return int(value[:10])
    if (time := parse_time(value)) is not None:
        return time
    found = find_dates(" ".join(value[:80].split()), language)
    return next((date.time for date in found if date.has_century), None)


def _day(match: re.Match[str], language: str) -> tuple[int, int, int] | None:
    if match["y1"]:
        return int(match["y1"]), int(match["m1"]), int(match["d1"])
    if name := match["m2"] or match["m3"]:
        month = int(name[:-1]) if name[0].isdigit() else _MONTHS.get(name.lower())
        year, day = match["y2"] or match["y3"], match["d2"] or match["d3"]
        return (int(year), month, int(day)) if month else None
    a, b, c, mark = int(match["a"]), int(match["b"]), int(match["c"]), match["mark"]
    if c < 100:
        if mark == "年" or language.startswith(_YEAR_FIRST):
            return (2000 + a, b, c) if len(match["a"]) == 2 and mark != "." else None
        if mark == "-" or (len(match["b"]) < 2 and mark == "."):
            return None  # A version or a serial number.
        c += 2000
    if b > 12:
        return c, a, b
    if a > 12 or a == b or (mark == "." and language != "en-us"):
        return c, b, a
    if language in ("", "en") or language.startswith(_YEAR_FIRST):
        return None
    return (c, a, b) if language == "en-us" else (c, b, a)
