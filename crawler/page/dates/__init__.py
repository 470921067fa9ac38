"""The dates that one page gives for itself."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from turbohtml import Document, Element, Text

from crawler.page.dates.candidates import (
    BY_RULE,
    MARKUP,
    SURE,
    Candidate,
    DateKind,
    choose,
    day_of,
    pack,
)
from crawler.page.dates.layout import Layout, squeezed
from crawler.page.dates.markup import marked_dates, scripted_date
from crawler.page.dates.places import value_of
from crawler.page.dates.printed import PrintedDates
from crawler.page.dates.written import find_dates, read_value
from crawler.page.structured import Node
from crawler.page.times import CLOCK_SLACK, plausible

_KEPT = {DateKind.MODIFIED: 2, DateKind.PUBLISHED: 3, DateKind.LIST: 1}
_LONGEST_TEXT = 48
_LONGEST_SLOT = 120
_CHINESE = re.compile("[一-鿿]")


class PageDates(NamedTuple):
    modified: int | None = None
    published: int | None = None
    """The best choice for a page taken alone, in Unix seconds."""
    candidates: str | None = None
    """What the choice was made from, packed for `answers.dates`."""


def read_dates(
    document: Document,
    *,
    url: str,
    title: str,
    texts: Sequence[Text],
    strings: Sequence[str],
    metas: Mapping[str, str],
    nodes: list[Node],
    now: float,
    selector: str | None = None,
    scripts: Iterable[Element] = (),
) -> PageDates:
    """`texts` are the body's text nodes that a reader sees, and `strings` their data.

    `nodes` are the JSON-LD items that describe this page.
    """
    language = _language_of(document, title)
    found = _possible(_marked(nodes, metas, language), now)
    kinds = {each.kind for each in found if each.score > MARKUP}
    if selector and (selected := _possible(_selected(document, selector, language), now)):
        latest = max(each.time for each in selected)
        found = selected + [each for each in found if each.time <= latest]
    elif len(kinds) < 2:
        layout = Layout(document, texts, strings, url, (metas.get("og:title", ""), title))
        printed = PrintedDates(document, layout, url, language, now)
        shown = _possible(printed.read(DateKind.PUBLISHED in kinds), now)
        if any(each.kind is DateKind.PUBLISHED and each.score > SURE for each in shown):
            # A meta tag named only "date" may as well tell when the page was rendered.
            found = [each for each in found if each.score > MARKUP]
        found += shown
    if all(each.score < SURE for each in found):
        found += _possible(_scripted(scripts, language), now)
    if not found:
        return PageDates()
    kept = _best(found)
    modified, published = choose(kept)
    return PageDates(modified and modified.time, published and published.time, pack(kept))


def _language_of(document: Document, title: str) -> str:
    """Chinese sites often keep the `lang="en"` of their theme."""
    if _CHINESE.search(title):
        return "zh"
    return ((document.root and document.root.attr("lang")) or "").lower().replace("_", "-")


def _selected(document: Document, selector: str, language: str) -> Iterator[Candidate]:
    for element in document.select(selector)[: _KEPT[DateKind.PUBLISHED]]:
        value, text = value_of(element) or "", squeezed(element.text)
        if (time := read_value(value, language)) is not None:
            yield Candidate(DateKind.MODIFIED, time, BY_RULE, selector, value)
            continue
        for date in find_dates(text, language):
            shown = text[date.start : date.end]
            yield Candidate(DateKind.MODIFIED, date.time, BY_RULE, selector, shown)


def _marked(nodes: list[Node], metas: Mapping[str, str], language: str) -> Iterator[Candidate]:
    for kind, score, name, value in marked_dates(nodes, metas):
        if (time := read_value(value, language)) is not None:
            yield Candidate(kind, time, score, name, value)


def _scripted(scripts: Iterable[Element], language: str) -> Iterator[Candidate]:
    if (value := scripted_date(scripts)) and (time := read_value(value, language)) is not None:
        yield Candidate(DateKind.PUBLISHED, time, SURE, "script", value)


def _possible(candidates: Iterable[Candidate], now: float) -> list[Candidate]:
    """Those that can be true. A modification at the moment of the request is a clock."""
    return [
        each._replace(is_today=True) if day_of(each.time) == day_of(now) else each
        for each in candidates
        if each.kind is DateKind.LIST
        or plausible(each.time, now - CLOCK_SLACK * (each.kind is DateKind.MODIFIED))
    ]


def _best(candidates: list[Candidate]) -> list[Candidate]:
    """A few of each kind, and each day once. Of equal modifications, the latest goes first."""
    kept: dict[DateKind, dict[int, Candidate]] = {kind: {} for kind in DateKind}
    for each in sorted(
        candidates, key=lambda each: (-each.score, -each.time * (each.kind is DateKind.MODIFIED))
    ):
        if len(of_kind := kept[each.kind]) < _KEPT[each.kind]:
            of_kind.setdefault(day_of(each.time), each)
    return [
        each._replace(slot=_tidy(each.slot, _LONGEST_SLOT), text=_tidy(each.text, _LONGEST_TEXT))
        for of_kind in kept.values()
        for each in of_kind.values()
    ]


def _tidy(text: str, length: int) -> str:
    return " ".join(text[:length].replace("\0", " ").split()).encode(errors="replace").decode()
