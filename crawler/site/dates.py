"""Which slots of a site's templates hold a page's own date, and which never do."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from crawler.page.dates.candidates import (
    BY_RULE,
    BYLINE,
    MARKUP,
    SURE,
    Candidate,
    Choice,
    DateKind,
    choose,
    day_of,
    unpack,
)
from crawler.store import date_slots
from crawler.store.database import Database
from crawler.store.date_slots import DateSlot, SlotRole

logger = logging.getLogger(__name__)

DateSlots = Mapping[str, DateSlot]

_SAMPLE = 3000
_LEAST_PAGES = 3
_LEAST_FOR_A_STAMP = 10
_LIST_SHARE = 0.3
_PLAIN_BYLINE = BYLINE + 2
"""More than a lone comment scores."""


class _Sighting(NamedTuple):
    candidate: Candidate
    published: Candidate | None
    """The page's publication date, going by the page alone."""


def learn_date_slots(db: Database, profile: str) -> DateSlots:
    """Learn from the pages that qualify, and store the result for `why` and the report."""
    slots = date_slots_of(map(unpack, date_slots.sample(db, profile, _SAMPLE)))
    date_slots.replace(db, slots.values())
    for slot in slots.values():
        logger.debug("Date slot %s is %s on %d pages", slot.slot, slot.role, slot.pages)
    return slots


def date_slots_of(pages: Iterable[list[Candidate]]) -> DateSlots:
    sightings: defaultdict[str, list[_Sighting]] = defaultdict(list)
    for candidates in pages:
        published = choose(candidates).published
        for slot, candidate in {each.slot: each for each in reversed(candidates)}.items():
            if candidate.score < BY_RULE:
                sightings[slot].append(_Sighting(candidate, published))
    learned = (_learn(slot, seen) for slot, seen in sorted(sightings.items()))
    return {slot.slot: slot for slot in learned if slot}


def role_of(candidate: Candidate, slots: DateSlots) -> SlotRole | None:
    learned = slots.get(candidate.slot)
    if learned and candidate.score < BY_RULE and learned.day in (None, day_of(candidate.time)):
        return learned.role
    return None


def choose_by_site(candidates: Iterable[Candidate], slots: DateSlots) -> Choice:
    """A slot that has proved right counts for more, though never for as much as markup."""
    kept = []
    for candidate in candidates:
        role = role_of(candidate, slots)
        if role is SlotRole.OWN and candidate.score < MARKUP:
            kept.append(candidate._replace(score=candidate.score + SURE))
        elif role in (None, SlotRole.OWN, SlotRole.SHARED):
            kept.append(candidate)
    return choose(kept)


def _learn(slot: str, seen: list[_Sighting]) -> DateSlot | None:
    pages = len(seen)
    if pages < _LEAST_PAGES:
        return None
    dated = [each for each in seen if each.candidate.kind is not DateKind.LIST]
    is_byline = _most(each.candidate.score >= BYLINE for each in dated)
    if pages - len(dated) > _LIST_SHARE * pages:
        # Mostly comments or teasers, but a theme may put an article's byline in the same slot.
        is_shared = (
            is_byline
            if 2 * len(dated) > pages
            else _most(each.candidate.score >= _PLAIN_BYLINE for each in dated)
        )
        return None if is_shared else DateSlot(slot, SlotRole.LIST, pages)

    days = Counter(day_of(each.candidate.time) for each in dated)
    day = max(days, key=lambda day: (days[day], day))
    is_modified = _most(each.candidate.kind is DateKind.MODIFIED for each in dated)
    is_markup = dated[0].candidate.score >= MARKUP
    is_believed = is_markup or (is_byline and not is_modified)
    if not is_believed and _most(each.candidate.is_today for each in dated):
        return DateSlot(slot, SlotRole.TODAY, pages)
    if 2 * days[day] > len(dated) and days[day] >= _LEAST_PAGES:
        if not is_markup and not is_byline:
            return DateSlot(slot, SlotRole.TEMPLATE, pages)
        alike = [each for each in dated if day_of(each.candidate.time) == day]
        published = {day_of(each.published.time) for each in alike if each.published}
        is_stamp = len(alike) >= _LEAST_FOR_A_STAMP and 2 * len(published) > _LEAST_FOR_A_STAMP
        role = SlotRole.STAMP if is_modified and is_stamp else SlotRole.SHARED
        return DateSlot(slot, role, pages, day)
    if not is_modified and _most(map(_is_contradicted, dated)):
        return None
    return DateSlot(slot, SlotRole.OWN, pages)


def _is_contradicted(sighting: _Sighting) -> bool:
    candidate, published = sighting
    return published is not None and day_of(published.time) != day_of(candidate.time)


def _most(facts: Iterable[bool]) -> bool:
    counts = Counter(facts)
    return counts[True] > counts[False]
