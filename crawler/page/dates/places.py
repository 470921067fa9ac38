"""Finds the dates that a page's body shows, with the words beside each."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from turbohtml import Element

from crawler.clock import BEIJING
from crawler.page.dates.layout import Layout, line_around, squeezed
from crawler.page.dates.written import find_dates, read_value
from crawler.page.times import parse_time, plausible

# These run over the whole page, so each starts with fixed characters, which is fastest.
_BESIDE_A_YEAR = r"(?:\s?[-/.年년]\s?[0-9]|(?<=[\s\0,./-]....)(?![0-9]))"
_YEARS = [re.compile(year + _BESIDE_A_YEAR) for year in ("20[0-9][0-9]", "199[5-9]")]
_SHORT_YEARS = {mark: re.compile(rf"\{mark}[0-9][0-9]?\{mark}[0-9]") for mark in "-/."}
_SHORT_YEARS["("] = _NO_YEAR = re.compile(r"\(([01][0-9])-([0-3][0-9])\)")
_UNDER_A_YEAR_AGO = re.compile(r"[0-9]\s?(?:个?月|周|天|小时|分钟|秒)前$")
_LIKE_A_DATE = re.compile(
    r"""[0-9] (?: \s?[-/.年년]\s?[0-9][0-9]?\s?[-/.月월]\s?[0-9]
                | [^0-9]{0,20}?[\s,./-](?:19|20)[0-9][0-9] )""",
    re.VERBOSE,
)
_LIKE_A_PART = re.compile(r"(?:[^0-9]+[\s,])?(?:19|20)[0-9]{2}(?:[-/.][0-9]{2})?")
_YEAR, _MONTH, _DAY = r"(?P<year>20[0-9]{2})", r"(?P<month>[01][0-9])", r"(?P<day>[0-3][0-9])"
_NUMERIC_PARTS = [
    re.compile(rf"(?<![\w:./-]){parts}(?![\w:./-])")
    for parts in (
        f"{_YEAR} {_MONTH}[-/.]{_DAY}",
        f"{_MONTH}[-/.]{_DAY} {_YEAR}",
        f"{_DAY} {_YEAR}[-/.]{_MONTH}",
        f"{_YEAR}[-/.]{_MONTH} {_DAY}",
    )
]
_LONGEST_TEXT = 300
_LONGEST_LABEL = 24
_LONGEST_PART = 12
_MOST_TEXTS = 400
_MOST_ELEMENTS = 40


class Place(NamedTuple):
    """Where a date may stand: a text, or an element that gives the date in an attribute."""

    at: int
    element: Element
    value: str | None = None


class ShownDate(NamedTuple):
    time: int
    text: str
    before: str
    after: str
    precision: int
    """2 in an attribute, 1 with a time of day, and -1 with a year of two digits."""


class DateFinder:
    def __init__(self, layout: Layout, language: str, now: float) -> None:
        self._layout, self._language, self._now = layout, language, now

    def texts_like_dates(self, indexes: Iterable[int] | None = None) -> list[int]:
        """Of the whole page, only those whose year is written in full."""
        strings, found = self._layout.strings, []
        for index in self._texts_with_years() if indexes is None else indexes:
            text = strings[index].strip()
            if len(text) < _LONGEST_TEXT and (
                _LIKE_A_DATE.search(text)
                or (indexes is not None and _NO_YEAR.search(text))
                or (len(text) <= _LONGEST_PART and _LIKE_A_PART.fullmatch(text))
            ):
                found.append(index)
        return found

    def may_have_short_years(self) -> bool:
        joined = self._layout.joined
        return any(mark in joined and short.search(joined) for mark, short in _SHORT_YEARS.items())

    def _texts_with_years(self) -> Iterator[int]:
        for year in _YEARS:
            yield from islice(self._layout.matching(year), _MOST_TEXTS)

    def in_attributes(self, elements: Iterable[Element]) -> Iterator[Place]:
        for element in islice(elements, _MOST_ELEMENTS):
            if (value := value_of(element)) and (at := self._layout.index_of(element)) is not None:
                yield Place(at, element, value)

    def places(self, indexes: Iterable[int], marked: Iterable[Place]) -> list[Place]:
        """In the page's order. A text that an attribute speaks for is left out."""
        found = {place.element: place for place in marked}
        spoken_for = {place.at for place in found.values() if place.element.text.strip()}
        texts = [
            Place(index, parent)
            for index in set(indexes) - spoken_for
            if isinstance(parent := self._layout.texts[index].parent, Element)
        ]
        return sorted((*found.values(), *texts), key=lambda place: place.at)

    def dates_at(self, place: Place) -> list[ShownDate]:
        found = self._in_attribute(place.element, place.value) if place.value else []
        if not found:
            found = self._in_text(place.at)
        return [date for date in found if plausible(date.time, self._now)]

    def _in_attribute(self, element: Element, value: str) -> list[ShownDate]:
        time = read_value(value, self._language) if len(value) < 2 * _LONGEST_LABEL else None
        if time is None:
            return []
        before, after = line_around(element)
        shown = squeezed(element.text)
        if first := next(find_dates(shown, self._language), None):
            before = f"{before} {shown[: first.start]}".strip()
        return [ShownDate(time, squeezed(value), before, after, 2)]

    def _in_text(self, at: int) -> list[ShownDate]:
        text = squeezed(self._layout.strings[at])
        dates = list(islice(find_dates(text, self._language), 3))
        if not dates and (day := _NO_YEAR.search(text)):
            return self._within_a_year(at, day)
        if not dates:
            return self._in_parts(at, text) if len(text) <= _LONGEST_PART else []
        before, after = line_around(self._layout.texts[at])
        return [
            ShownDate(
                date.time,
                text[date.start : date.end],
                f"{before} {text[: date.start]}".strip() or self._cell_before(at),
                f"{text[date.end :]} {after}".strip(),
                date.has_clock - (not date.has_century),
            )
            for date in dates
        ]

    def _within_a_year(self, at: int, day: re.Match[str]) -> list[ShownDate]:
        """The day in "8个月前 (05-03)" is the last such day."""
        before, after = line_around(self._layout.texts[at])
        before = f"{before} {day.string[: day.start()]}".strip()
        if not _UNDER_A_YEAR_AGO.search(before[-12:]):
            return []
        year = datetime.fromtimestamp(self._now, BEIJING).year
        times = (parse_time(f"{each}-{day[1]}-{day[2]}") for each in (year, year - 1))
        past = [time for time in times if time and time <= self._now]
        return [ShownDate(time, day[0], before, after, 0) for time in past[:1]]

    def _in_parts(self, at: int, text: str) -> list[ShownDate]:
        """A date whose day, month and year have elements of their own."""
        strings = self._layout.strings
        before, after = (
            squeezed(" ".join(part.strip()[: 2 * _LONGEST_PART] for part in parts))
            for parts in (strings[max(0, at - 4) : at], strings[at + 1 : at + 6])
        )
        line = f"{before} {text} {after}"
        for parts in _NUMERIC_PARTS:
            line = parts.sub(r"\g<year>-\g<month>-\g<day>", line)
        return [
            ShownDate(date.time, line[date.start : date.end], "", "", 0)
            for date in find_dates(line, self._language)
            if date.start <= len(before) + 1 < date.end and date.has_century
        ]

    def _cell_before(self, at: int) -> str:
        """A label may have a cell or a line of its own."""
        text = squeezed(self._layout.strings[at - 1]) if at else ""
        return text if len(text) < _LONGEST_LABEL and at - 1 not in self._layout.headlines else ""


def value_of(element: Element) -> str | None:
    return element.attr("datetime") or element.attr("content") or element.attr("title")
