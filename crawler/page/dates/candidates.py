"""The dates that may be a page's own, and the choice among them."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from crawler.clock import BEIJING_OFFSET, DAY

SURE = 5
"""The score from which a date is believed on a page taken alone."""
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


class SlotRole(StrEnum):
    """What the pages of a site show about a slot."""

    OWN = "own"
    """About one date a page, which differs from page to page."""
    SHARED = "shared"
    """Most pages give one day as their own. That dates a new page, and moves no date."""
    STAMP = "stamp"
    """Most pages give one day of modification, though published apart: a rebuild wrote it."""
    TEMPLATE = "template"
    """The same date on most pages, and no byline."""
    TODAY = "today"
    LIST = "list"


class DateSlot(NamedTuple):
    slot: str
    role: SlotRole
    pages: int
    """How many pages of the sample have it."""
    day: int | None = None
    """For SHARED and STAMP, which say nothing of a page with another day: see `day_of`."""


DateSlots = Mapping[str, DateSlot]


class Choice(NamedTuple):
    modified: Candidate | None
    published: Candidate | None


def day_of(time: float) -> int:
    """Beijing's days since 1970."""
    return int(time + BEIJING_OFFSET) // DAY


def role_of(candidate: Candidate, slots: DateSlots) -> SlotRole | None:
    learned = slots.get(candidate.slot)
    if learned and candidate.score < BY_RULE and learned.day in (None, day_of(candidate.time)):
        return learned.role
    return None


def choose(candidates: Iterable[Candidate], slots: DateSlots) -> Choice:
    """Markup goes first, then the slot that the site has shown to be right, then the score."""
    best: dict[DateKind, tuple[int, Candidate]] = {}
    for candidate in candidates:
        role, rank = role_of(candidate, slots), candidate.score
        if role is SlotRole.OWN:
            rank += SURE if rank < MARKUP - SURE else 0
        elif role not in (None, SlotRole.SHARED):
            continue
        if rank >= SURE and rank > best.get(candidate.kind, (0,))[0]:
            best[candidate.kind] = rank, candidate
    modified = best.get(DateKind.MODIFIED, (0, None))[1]
    published = best.get(DateKind.PUBLISHED, (0, None))[1]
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
