"""Scores the dates in a page's body by how much each looks like the page's own.

A bare date right under the headline just reaches SURE. Further away it needs a label, a telling
class, microdata or the same day in the page's address.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element

from crawler.clock import BEIJING
from crawler.page.dates import labels
from crawler.page.dates.candidates import BYLINE, MARKUP, SURE, Candidate, DateKind, day_of
from crawler.page.dates.labels import Label
from crawler.page.dates.layout import Elsewhere, Gap, Layout, names_of
from crawler.page.dates.places import DateFinder, Place, ShownDate
from crawler.page.slots import slot_of

_MARKED = (
    "time",
    *(f"{tag}[itemprop^=date]" for tag in ("meta", "div", "p")),
    "abbr[title*='20']",
    "span:is([itemprop^=date], [title^='20'])",  # Such as the tooltip of "3 days ago".
)
"""One tag each, which the parser looks up without walking the tree."""
_TEXTS_ABOVE = 8
_TEXTS_BELOW = 12
_MOST_SLOTS = 24
_ROWS_OF_A_LIST = 3
_LEAST_SCORE = 2
_BEST_SCORE = MARKUP - SURE - 1
_LABEL_WEIGHTS = {Label.MODIFIED: 4, Label.PUBLISHED: 4, Label.PLAIN: 2, None: 0}
_LAST_WORDS = re.compile(r"(?:[^\W\d]{1,14}[\s:：]{0,3}){1,2}$")
_SEPARATORS = str.maketrans("", "", "-/_.")


class _Repetition(IntEnum):
    """Whether a slot holds other dates too, and what that takes off the score."""

    NO = 0
    LOOSELY = 1
    DENSELY = 3


class _Labelled(NamedTuple):
    place: Place
    date: ShownDate
    label: Label | None


class PrintedDates:
    def __init__(
        self, document: Document, layout: Layout, url: str, language: str, now: float
    ) -> None:
        self._document, self._layout, self._now = document, layout, now
        self._finder = DateFinder(layout, language, now)
        self._address = url.translate(_SEPARATORS)

    def read(self, is_published_known: bool) -> list[Candidate]:
        """A slot with the dates of several things gives a candidate of the kind LIST.

        Most pages have a plain byline, and then the rest is searched only for a modification.
        """
        finder, document = self._finder, self._document
        with_years = finder.texts_like_dates()
        elements = [element for selector in _MARKED for element in document.select(selector)]
        if not with_years and not elements and not finder.may_have_short_years():
            return []
        modified = [index for index in with_years if self._may_be_modified(index)]
        if is_published_known:
            elements = [each for each in elements if _kind_of(each, None) is DateKind.MODIFIED]
            if not modified and not elements:
                return []
        self._layout.find_headline()
        marked = list(finder.in_attributes(elements))
        if is_published_known:
            return self._scored(finder.places(modified, marked))
        near = finder.texts_like_dates(self._near_the_headline())
        found = self._scored(finder.places(near + modified, marked))
        if any(each.kind is DateKind.PUBLISHED and each.score >= BYLINE for each in found):
            return found
        found = self._scored(finder.places(near + with_years, marked))
        lists = [each for each in found if each.kind is DateKind.LIST]
        if lists and not self._layout.headlines:
            # Most likely a list page, one of whose entries looks unlike the rest.
            return [each._replace(score=min(each.score, SURE - 1)) for each in found]
        return _corroborated(found)

    def _near_the_headline(self) -> Iterator[int]:
        for at in self._layout.headlines:
            end = min(at + _TEXTS_BELOW + 1, len(self._layout.strings))
            yield from range(max(0, at - _TEXTS_ABOVE), end)

    def _may_be_modified(self, at: int) -> bool:
        strings = self._layout.strings
        if labels.mentions_a_change(strings[at - 1].strip()[-40:] + strings[at]):
            return True
        parent = self._layout.texts[at].parent
        return isinstance(parent, Element) and _kind_of(parent, None) is DateKind.MODIFIED

    def _scored(self, places: list[Place]) -> list[Candidate]:
        """The slots from the headline on come first, as there may be too many to read."""
        start = min(self._layout.headlines, default=0) - _TEXTS_ABOVE
        slots: defaultdict[str, list[Place]] = defaultdict(list)
        for place in sorted(places, key=lambda place: place.at < start):
            slots[slot_of(place.element)].append(place)
        return [
            candidate
            for slot, in_slot in islice(slots.items(), _MOST_SLOTS)
            for candidate in self._read_slot(slot, in_slot)
        ]

    def _read_slot(self, slot: str, places: list[Place]) -> list[Candidate]:
        """The first date of each kind. If the slot repeats, as in a thread, only a sure one."""
        rows = list(islice(filter(None, map(self._outside_prose, places)), _ROWS_OF_A_LIST))
        labelled = [each for row in rows for each in row]
        times: defaultdict[Label | None, dict[int, int]] = defaultdict(dict)
        for place, date, label in labelled:
            times[label].setdefault(place.at, date.time)
        is_list = any(len(set(each.values())) > 1 for each in times.values())
        is_list = is_list or len(rows) == _ROWS_OF_A_LIST == max(map(len, times.values()))
        # A theme may give its byline the same slot as the teasers far below it.
        is_dense = is_list and rows[1][0].place.at - rows[0][0].place.at <= _TEXTS_BELOW
        repeats = (
            _Repetition.DENSELY if is_dense else _Repetition.LOOSELY if is_list else _Repetition.NO
        )
        best: dict[DateKind, Candidate] = {}
        for place, date, label in labelled:
            kind = _kind_of(place.element, label)
            if kind in best:
                continue
            score = self._score(place, date, label, repeats)
            if score >= (SURE if is_list else _LEAST_SCORE):
                best[kind] = Candidate(kind, date.time, score, slot, _with_label(date, label))
        if is_list and not best:
            return [Candidate(DateKind.LIST, 0, 0, slot, "")]
        return list(best.values())

    def _outside_prose(self, place: Place) -> list[_Labelled]:
        element, found = place.element, []
        for date in self._finder.dates_at(place):
            label = labels.label_of(date.before, date.after)
            if (
                not labels.is_prose(date.before, date.after, label)
                or _is_microdata(element)
                or labels.is_date_class(element.attr("class") or "")
            ):
                found.append(_Labelled(place, date, label))
        return found

    def _score(
        self, place: Place, date: ShownDate, label: Label | None, repeats: _Repetition
    ) -> int:
        layout, element = self._layout, place.element
        gap = layout.gap(place.at)
        nearness = _nearness(gap)
        if label is Label.FOREIGN or (repeats and nearness <= 1):
            return 0
        in_address = self._agreement_with_address(date.time)
        if place.at in layout.headlines and not place.value:
            return 0
        box = layout.box_around(element)
        if box is Elsewhere.SURELY or (box and nearness + in_address < 3):
            return 0
        teaser = layout.teaser_around(element)
        is_row = repeats is _Repetition.DENSELY or (repeats and nearness < 4)
        if teaser is Elsewhere.SURELY or (teaser and is_row):
            return 0
        score = nearness + date.precision + _LABEL_WEIGHTS[label] + in_address
        score += 4 * _is_microdata(element)
        score += max(labels.class_weight(names_of(box)) for box in _with_parents(element))
        score += 2 * labels.has_byline_words(f"{date.before[-40:]} {date.after[:40]}")
        score -= (
            repeats
            + ((1 if label else 2) if box else 0)
            + ((2 if nearness > 2 else 4) if teaser else 0)
        )
        if not label and day_of(date.time) == day_of(self._now):
            score -= 1 if gap and gap.texts > 0 else 4
        return min(score, _BEST_SCORE)

    def _agreement_with_address(self, time: int) -> int:
        day = datetime.fromtimestamp(time, BEIJING)
        month = f"{day.year}{day.month:02}"
        if f"{month}{day.day:02}" in self._address or f"{day:%d%m%Y}" in self._address:
            return 4
        return 2 * (month in self._address)


def _corroborated(candidates: list[Candidate]) -> list[Candidate]:
    """A day counts for more if it is shown twice, or is the only one that could be the page's."""
    days = Counter(day_of(each.time) for each in candidates if each.kind is not DateKind.LIST)
    return [
        each._replace(score=min(_BEST_SCORE, each.score + (count > 1) + (len(days) == 1)))
        if (count := days[day_of(each.time)])
        else each
        for each in candidates
    ]


def _nearness(gap: Gap | None) -> int:
    if gap is None:
        return 1
    if gap.texts < 0:
        if gap.texts >= -3 and gap.characters < 60:
            return 4
        return 2 if gap.texts >= -_TEXTS_ABOVE else 0
    if gap.texts <= 6 and gap.characters <= 60:
        return 5
    if gap.texts <= _TEXTS_BELOW and gap.characters <= (700 if gap.texts <= 4 else 400):
        return 3
    return 2 if gap.characters <= 800 else 1


def _is_microdata(element: Element) -> bool:
    return (element.attr("itemprop") or "").lower().startswith(("datepub", "datemod", "datecre"))


def _kind_of(element: Element, label: Label | None) -> DateKind:
    itemprop = element.attr("itemprop") or ""
    if label is Label.MODIFIED or "dateModified" in itemprop:
        return DateKind.MODIFIED
    if label is Label.PUBLISHED or "datePublished" in itemprop:
        return DateKind.PUBLISHED
    is_modified = labels.is_modified_class(element.attr("class") or "")
    return DateKind.MODIFIED if is_modified else DateKind.PUBLISHED


def _with_parents(element: Element) -> Iterator[Element]:
    yield element
    for box in islice(element.ancestors, 2):
        if isinstance(box, Element) and box.tag not in ("body", "html"):
            yield box


def _with_label(date: ShownDate, label: Label | None) -> str:
    """Without the counters that may share its line."""
    words = _LAST_WORDS.search(date.before[-20:]) if label else None
    return f"{words[0]} {date.text}" if words else date.text
