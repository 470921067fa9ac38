"""The dates in a page's body, scored by how much each looks like the page's own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element, Node

from crawler.clock import BEIJING
from crawler.page.dates.candidates import MARKUP, SURE, Candidate, DateKind, day_of
from crawler.page.dates.labels import (
    Label,
    class_weight,
    has_byline_words,
    is_modified_class,
    is_prose,
    label_of,
)
from crawler.page.dates.layout import Gap, Layout, line_around, names_of
from crawler.page.dates.written import WrittenDate, find_dates, read_value
from crawler.page.slots import slot_of
from crawler.page.times import plausible

_YEARS = (re.compile(r"20[0-9][0-9](?![0-9])"), re.compile(r"199[5-9](?![0-9])"))
_NO_YEAR = re.compile(r"[0-9][-/.月][0-9]{1,2}[-/.日]|[前昨]|\bago\b")
_MICRODATA = "[itemprop~=datePublished], [itemprop~=dateModified], [itemprop~=dateCreated]"
_LONGEST_TEXT = 300
_MOST_TEXTS = 400
_MOST_ELEMENTS = 40
_MOST_SCORED = 24
_SCORED_IN_A_SLOT = 2
_BYLINE_TEXTS = 12
_LEAST_SCORE = 2
_LABEL_WEIGHTS = {Label.MODIFIED: 4, Label.PUBLISHED: 4, Label.PLAIN: 2}


class _Place(NamedTuple):
    """Where a date may stand: a text, or an element that gives the date in an attribute."""

    at: int
    element: Element
    value: str | None = None


class _Found(NamedTuple):
    time: int
    text: str
    before: str
    after: str
    weight: int
    """What the date's own form adds to its score."""


class PrintedDates:
    def __init__(
        self, document: Document, layout: Layout, url: str, language: str, now: float
    ) -> None:
        self._document, self._layout, self._url = document, layout, url
        self._language, self._now = language, now

    def read(self, titles: list[str]) -> Iterator[Candidate]:
        """In no order. A slot with the dates of several things gives one of the kind LIST."""
        layout = self._layout
        layout.find_headline(titles)
        slots: defaultdict[str, list[_Place]] = defaultdict(list)
        for place in self._places():
            slots[slot_of(place.element)].append(place)
        for slot, places in islice(slots.items(), _MOST_SCORED):
            yield from self._read_slot(slot, places)

    def _places(self) -> list[_Place]:
        """Those that follow the headline first."""
        layout, places = self._layout, {}
        for index in self._texts_with_years():
            if isinstance(parent := layout.texts[index].parent, Element):
                places[index] = _Place(index, parent)
        start = min(layout.headlines, default=0)
        for index in range(start, min(start + _BYLINE_TEXTS, len(layout.strings))):
            text = layout.strings[index]
            if index in places or len(text) > _LONGEST_TEXT or not _NO_YEAR.search(text):
                continue
            if isinstance(parent := layout.texts[index].parent, Element):
                # "3 days ago" often has the date in a tooltip.
                places[index] = _Place(index, parent, parent.attr("title"))
        marked = []
        for element in self._marked_elements():
            value = element.attr("datetime") or element.attr("content") or element.attr("title")
            if not value or read_value(value, self._language) is None:
                continue
            if (found := layout.index_of(element)) is not None:
                marked.append(_Place(found, element, value))
                if element.text.strip():
                    places.pop(found, None)
        return sorted(
            (*marked, *places.values()), key=lambda place: (place.at < start - 4, place.at)
        )

    def _marked_elements(self) -> list[Element]:
        found = islice(self._document.iter_elements(("time", "abbr")), _MOST_ELEMENTS)
        return list(dict.fromkeys((*found, *self._document.select(_MICRODATA)[:_MOST_ELEMENTS])))

    def _texts_with_years(self) -> Iterator[int]:
        joined, strings = self._layout.joined, self._layout.strings
        for year in _YEARS:
            index = start = 0
            for _text in range(_MOST_TEXTS):
                if not (match := year.search(joined, start)):
                    break
                index += joined.count("\0", start, match.start())
                if index < len(strings) and len(strings[index].strip()) < _LONGEST_TEXT:
                    yield index
                if (start := joined.find("\0", match.end())) < 0:
                    break

    def _read_slot(self, slot: str, places: list[_Place]) -> Iterator[Candidate]:
        dated = list(
            islice(((place, found) for place in places if (found := self._dates_at(place))), 3)
        )
        days = {day_of(found[0].time) for _place, found in dated}
        is_repeated = len(dated) > 2 or len(days) > 1
        kinds = set()
        for place, found in dated[:_SCORED_IN_A_SLOT]:
            for date in found:
                label = label_of(date.before, date.after)
                kind = _kind_of(place.element, label)
                if kind in kinds:
                    continue
                # A line such as "published ..., updated ..." is no list.
                is_row = is_repeated and dated[0][0].element.parent != dated[1][0].element.parent
                score = self._score(place, date, label, is_row or len(dated) > 2)
                if score >= (SURE if is_repeated else _LEAST_SCORE):
                    kinds.add(kind)
                    yield Candidate(kind, date.time, score, slot, _shown(date, label))
            if not kinds and len(dated) > 2:
                break
        if is_repeated and not kinds:
            yield Candidate(DateKind.LIST, 0, 0, slot, "")

    def _dates_at(self, place: _Place) -> list[_Found]:
        if place.value:
            time = read_value(place.value, self._language)
            if time is None or not plausible(time, self._now):
                return []
            before, after = map(_squeezed, line_around(place.element))
            shown = _squeezed(place.element.text)
            lead = re.split(r"[0-9]", shown, maxsplit=1)[0]
            if not label_of(before, ""):
                first = next(find_dates(shown, self._language), None)
                before += " " + (shown[: first.start] if first else lead)
            return [_Found(time, _squeezed(place.value), before.strip(), after, 1)]
        layout = self._layout
        text = _squeezed(layout.strings[place.at])
        dates = list(islice(find_dates(text, self._language), 3))
        if not dates:
            return self._split_date(place, text)
        before, after = map(_squeezed, line_around(layout.texts[place.at]))
        return [
            _Found(
                date.time,
                text[date.start : date.end],
                f"{before} {text[: date.start]}".strip() or self._cell_before(place.at),
                f"{text[date.end :]} {after}".strip(),
                _weight_of(date),
            )
            for date in dates
            if plausible(date.time, self._now)
        ]

    def _split_date(self, place: _Place, text: str) -> list[_Found]:
        """A date whose day, month and year have elements of their own."""
        if len(text) > 12:
            return []
        strings, index = self._layout.strings, place.at
        before = _squeezed(" ".join(each[:40] for each in strings[max(0, index - 4) : index]))
        after = _squeezed(" ".join(each[:40] for each in strings[index + 1 : index + 6]))
        line = f"{before} {text} {after}"
        return [
            _Found(date.time, line[date.start : date.end], "", "", 0)
            for date in find_dates(line, self._language)
            if date.start <= len(before) + 1 < date.end and plausible(date.time, self._now)
        ]

    def _cell_before(self, index: int) -> str:
        """A label may have a cell or a line of its own."""
        text = _squeezed(self._layout.strings[index - 1]) if index else ""
        return text if len(text) < 24 and index - 1 not in self._layout.headlines else ""

    def _score(self, place: _Place, date: _Found, label: Label | None, is_row: bool) -> int:
        layout, element = self._layout, place.element
        if label is Label.FOREIGN or layout.is_elsewhere(element):
            return 0
        is_microdata = "date" in (element.attr("itemprop") or "")
        if place.at in layout.headlines and not place.value:
            return 0
        weight = max(class_weight(names_of(box)) for box in _with_parents(element))
        is_marked = is_microdata or class_weight(names_of(element)) == 2
        if not is_marked and is_prose(date.before, date.after, label):
            return 0
        gap = layout.gap(place.at)
        score = _nearness(gap) + date.weight + weight + self._agreement_with_url(date.time)
        score += _LABEL_WEIGHTS.get(label, 0) if label else 0
        score += 2 * has_byline_words(f"{date.before[-40:]} {date.after[:40]}")
        score += 4 * is_microdata
        if layout.is_in_teaser(element):
            if is_row:
                return 0
            score -= 4
        if is_row:
            score -= 3 if _nearness(gap) > 1 else 9
        if day_of(date.time) == day_of(self._now) and not label:
            score -= 1 if gap and gap.texts > 0 else 4
        return min(score, MARKUP - SURE - 1)

    def _agreement_with_url(self, time: int) -> int:
        day = datetime.fromtimestamp(time, BEIJING)
        digits = re.sub(r"[-/_]", "", self._url)
        month = f"{day.year}{day.month:02}"
        return 4 if f"{month}{day.day:02}" in digits else 2 if month in digits else 0


def _nearness(gap: Gap | None) -> int:
    if gap is None:
        return 1
    if gap.texts < 0:
        return 4 if gap.texts >= -3 and gap.characters < 60 else 2 if gap.texts >= -8 else 0
    if gap.texts <= 6 and gap.characters <= 60:
        return 5
    if gap.texts <= _BYLINE_TEXTS and gap.characters <= 400:
        return 3
    return 2 if gap.characters <= 800 else 1


def _kind_of(element: Element, label: Label | None) -> DateKind:
    itemprop = element.attr("itemprop") or ""
    if "dateModified" in itemprop or label is Label.MODIFIED:
        return DateKind.MODIFIED
    if label is Label.PUBLISHED or "datePublished" in itemprop:
        return DateKind.PUBLISHED
    return DateKind.MODIFIED if is_modified_class(names_of(element)) else DateKind.PUBLISHED


def _weight_of(date: WrittenDate) -> int:
    return date.has_clock - (not date.has_century)


def _with_parents(element: Element) -> Iterator[Element]:
    boxes: tuple[Node, ...] = (element, *islice(element.ancestors, 2))
    return (box for box in boxes if isinstance(box, Element) and box.tag not in ("body", "html"))


def _shown(date: _Found, label: Label | None) -> str:
    """The date with its label, and without the counters that may share its line."""
    words = re.search(r"(?:[^\W\d]{1,12}[\s:：]{0,3}){1,2}$", date.before[-20:]) if label else None
    return f"{words[0] if words else ''} {date.text}".strip()


def _squeezed(text: str) -> str:
    return " ".join(text[: 8 * _LONGEST_TEXT].split())
