"""What one cell of a URL list holds: an address or a date, as people type them."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from crawler.clock import BEIJING, DAY
from crawler.page.times import parse_time
from crawler.urls.resolve import absolute, resolve

_BLANKS = " \t\n\v\f\x00\x1a\xa0\u3000\u2002\u2003\u2009\u202f\u200b\u200e\u200f\u2060\ufeff"
_QUOTES = {'""', "''", "“”", "‘’", "<>"}
_FULL_URL = re.compile(r"https?://", re.IGNORECASE)
_HOST_FIRST = re.compile(r"(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,63}(?::\d+)?/|www\.")
_RELATIVE = re.compile(r"(?>[^\s:,;]*?(?:/|\.(?:s?html?|php|aspx?|jsp)\b)|\?)\S*+")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})\b(.*)")
_MONTH = r"(?P<month>[A-Za-z]{3,9})\.?"
_MONTH_NAMED = [
    re.compile(rf"{start},?[ -](?P<year>\d{{4}})(?:,? (?P<clock>\d\d?:[\d:]+))?")
    for start in (rf"(?P<day>\d\d?)[ -]{_MONTH}", rf"{_MONTH} (?P<day>\d\d?)")
]
_EXCEL_DAYS = re.compile(r"[0-9]{5}(\.[0-9]+)?")
_EXCEL_EPOCH = int(datetime(1899, 12, 30, tzinfo=BEIJING).timestamp())
_UNIX_SECONDS = re.compile(r"[0-9]{9,10}")
_PATH_TAIL = re.compile(r"[^:]*(?:/|\.[a-z]{3,5}$)")


def clean(cell: str) -> str:
    """Without the blanks, invisible marks and quotes around it."""
    cell = cell.strip(_BLANKS)
    return cell[1:-1].strip(_BLANKS) if len(cell) > 1 and cell[0] + cell[-1] in _QUOTES else cell


def is_address(cell: str, base: str | None) -> bool:
    """Whether a clean cell is plainly a URL, or a path where paths are allowed."""
    return bool(_FULL_URL.match(cell)) or (base is not None and cell.startswith("/"))


def resembles_address(cell: str) -> bool:
    """Whether a clean cell was meant as an address, and so is no title."""
    word = cell.partition(" ")[0]
    return ":/" in word or word.startswith("/") or bool(_HOST_FIRST.match(word))


def address_in(cell: str, base: str | None) -> str | None:
    if "\ufffd" in cell or "\n" in cell or "\t" in cell:
        return None
    if _FULL_URL.match(cell):
        return absolute(cell)
    if base is None:
        return None
    scheme, _slashes, host, *_path = base.split("/")
    if cell.lower().removeprefix("www.").partition("/")[0] == host.removeprefix("www."):
        return absolute(f"{scheme}//{cell}")
    if cell.startswith("/") or (_RELATIVE.fullmatch(cell) and not _HOST_FIRST.match(cell)):
        return resolve(cell, base)
    return None


def is_path_tail(text: str) -> bool:
    """Whether `text` looks like the end of a URL that was cut before it."""
    return bool(_PATH_TAIL.match(text)) and not is_date(text)


def is_date(cell: str) -> bool:
    """A bare number is a date only in a column that says so."""
    if cell.replace(".", "", 1).isdigit():
        return False
    return bool(_YEAR_LAST.match(cell)) or time_in(cell, None) is not None


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What dates such as 25/03/2024 prove about their column; None if nothing, or both."""
    dates = [found for cell in cells if (found := _YEAR_LAST.match(cell))]
    day_first = any(int(date[1]) > 12 for date in dates)
    month_first = any(int(date[2]) > 12 for date in dates)
    return None if day_first == month_first else day_first


@lru_cache(maxsize=1 << 14)
def time_in(cell: str, day_first: bool | None) -> int | None:
    """Unix seconds; None if it is no date, or could be two."""
    if _EXCEL_DAYS.fullmatch(cell):
        return _EXCEL_EPOCH + round(float(cell) * DAY)
    if _UNIX_SECONDS.fullmatch(cell):
        return int(cell)
    for pattern in _MONTH_NAMED:
        if named := pattern.fullmatch(cell):
            return parse_time("{day} {month} {year} {clock}".format_map(named.groupdict("00:00")))
    found = _YEAR_LAST.match(cell)
    if not found:
        return parse_time(cell)
    first, second, year, clock = found.groups()
    if day_first is None:
        day_first = day_comes_first([cell])
    if len(year) < 4 or (day_first is None and int(first) != int(second)):
        return None
    day, month = (first, second) if day_first else (second, first)
    return parse_time(f"{year}-{month:0>2}-{day:0>2}{clock}")
