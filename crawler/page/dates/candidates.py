"""The dates that may be a page's own, and the choice among them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from crawler.clock import BEIJING_OFFSET, DAY

SURE = 5
"""The score from which a date is believed on a page taken alone."""
BYLINE = 7
"""The score from which a date is plainly the page's byline."""
MARKUP = 20
"""The least score of a date that is marked up for machines."""
BY_RULE = 30
"""The score of the date that the rule key `date` selects."""


class DateKind(StrEnum):
    MODIFIED = "m"
    PUBLISHED = "p"
    LIST = "l"
    """The slot holds the dates of several things. Kept only for the site to learn from."""


class Candidate(NamedTuple):
    kind: DateKind
    time: int
    score: int
    slot: str
    """Its place in the template, or the name that markup gives it."""
    text: str
    is_today: bool = False
    """It is the day on which the page was read."""


class Choice(NamedTuple):
    modified: Candidate | None
    published: Candidate | None


def day_of(time: float) -> int:
    """Beijing's days since 1970."""
    return int(time + BEIJING_OFFSET) // DAY


def choose(candidates: Iterable[Candidate]) -> Choice:
    """The first with the best score, of each kind. No modification is before the publication."""
    best: dict[DateKind, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: -each.score):
        if candidate.score >= SURE:
            best.setdefault(candidate.kind, candidate)
    modified, published = best.get(DateKind.MODIFIED), best.get(DateKind.PUBLISHED)
    if modified and published and modified.time < published.time:
        is_same_day = day_of(modified.time) == day_of(published.time)
        modified = modified._replace(time=published.time) if is_same_day else None
    return Choice(modified, published)


def pack(candidates: Iterable[Candidate]) -> str | None:
    """A line a candidate. No slot or text holds a tab or a line break."""
    lines = (
        f"{kind.upper() if is_today else kind}{score}\t{time}\t{slot}\t{text}"
        for kind, time, score, slot, text, is_today in candidates
    )
    return "\n".join(lines) or None


def unpack(packed: str | None) -> list[Candidate]:
    rows = (line.split("\t") for line in packed.split("\n")) if packed else ()
    return [
        Candidate(
            DateKind(head[0].lower()), int(time), int(head[1:]), slot, text, head[0].isupper()
        )
        for head, time, slot, text in rows
    ]
