"""`lastmod` is true or absent, and `changefreq` follows it."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.clock import DAY
from crawler.page.dates.candidates import (
    BY_RULE,
    Candidate,
    DateKind,
    day_of,
    unpack,
)
from crawler.site.dates import DateSlots, choose_by_site, role_of
from crawler.store.date_slots import SlotRole
from crawler.store.listings import ListingRow, PageState

NEXT_NIGHT = 20 * 3600
"""Nightly runs are a day apart, give or take how long each takes."""

_REBUILD_SECONDS = 3600
_LEAST_FOR_A_REBUILD = 20
_FREQUENCIES = ((3 * DAY, "daily"), (14 * DAY, "weekly"), (90 * DAY, "monthly"))


class SourcedDate(NamedTuple):
    time: int
    source: str
    """modified, published, header, sitemap, feed or seen."""
    candidate: Candidate | None = None


class Dater:
    """Dates listings by what has been learned of their site."""

    def __init__(self, slots: DateSlots, is_rebuilt: bool) -> None:
        self._slots, self._is_rebuilt = slots, is_rebuilt

    def first(self, listing: ListingRow, page: PageState) -> ListingRow:
        return _first_dated(listing, page, next(self._by_trust(page), None))

    def again(self, listing: ListingRow, page: PageState, run_id: int) -> ListingRow:
        """`listing` still holds the page's sources as they were when it was last dated."""
        if _is_replaced_file(listing, page):
            page = page._replace(edited_part="")
        dates, before = list(self._by_trust(page)), unpack(listing.dates)
        is_edited = page.edited_part is not None
        for date in dates:
            if date.time > (listing.lastmod or 0) and self._is_news(date, listing, before, page):
                return _changed(listing, page, date, run_id)
        if is_edited:
            return _changed(listing, page, SourcedDate(page.answered_at, "seen"), run_id)
        # No change: the page may only gain a date, or take the one that a new rule selects.
        stated = next((date for date in dates if date.source != "header"), None)
        if stated and (listing.lastmod is None or _is_newly_selected(stated, listing, before)):
            return _first_dated(listing, page, stated)
        return listing

    def _by_trust(self, page: PageState) -> Iterator[SourcedDate]:
        modified = published = None
        if page.dates:
            modified, published = choose_by_site(unpack(page.dates), self._slots)
        first = last = header = None
        if modified:
            first = SourcedDate(modified.time, "modified", modified)
        elif page.sitemap_time and not published:
            first = SourcedDate(page.sitemap_time, "sitemap")
        if published:
            last = SourcedDate(published.time, "published", published)
        elif page.feed_time:
            last = SourcedDate(page.feed_time, "feed")
        if page.header_time:
            header = SourcedDate(page.header_time, "header")
        return filter(None, (first, last, header) if self._is_rebuilt else (first, header, last))

    def _is_news(
        self, date: SourcedDate, listing: ListingRow, before: list[Candidate], page: PageState
    ) -> bool:
        """Whether the source of `date` has itself changed, in a way that can move lastmod."""
        is_edited, new = page.edited_part is not None, date.candidate
        if new is None:
            earlier = {"header": listing.header_time, "sitemap": listing.sitemap_time}
            old_time = earlier.get(date.source)
            is_recent = day_of(date.time) >= day_of(listing.changed_at)
            return is_edited and date.time != old_time and (old_time is not None or is_recent)
        if any(old.time == new.time for old in before):
            return False
        old = next((old for old in before if (old.slot, old.kind) == (new.slot, new.kind)), None)
        if is_edited:
            is_recent = day_of(new.time) >= day_of(listing.changed_at)
            return old is not None or is_recent or new.kind is DateKind.MODIFIED
        if role_of(new, self._slots) is SlotRole.SHARED:
            return False
        if old is None:
            # A new theme may show a date that the page has had all along.
            was_stated = listing.lastmod_source == date.source == "modified"
            return was_stated and new.time > listing.changed_at and not new.is_today
        follows_the_calendar = old.is_today and new.is_today
        return not follows_the_calendar or day_of(old.time) == day_of(new.time)


def changefreq(interval: int | None) -> str | None:
    if interval is None:
        return None
    return next((name for longest, name in _FREQUENCIES if interval < longest), "yearly")


def was_rebuilt(pages: int, header_times: Iterable[int]) -> bool:
    """Whether most of the site has a Last-Modified within one hour. The times are in order."""
    if pages < _LEAST_FOR_A_REBUILD:
        return False
    hour: deque[int] = deque()
    for time in header_times:
        hour.append(time)
        while time - hour[0] > _REBUILD_SECONDS:
            hour.popleft()
        if 2 * len(hour) > pages:
            return True
    return False


def _is_replaced_file(listing: ListingRow, page: PageState) -> bool:
    """A deployment changes a file's time alone, and a script that makes it may change its size."""
    if page.header_time in (None, listing.header_time) or page.extras == listing.extras:
        return False
    old, new = (json.loads(each.extras or "{}").get("file_size") for each in (listing, page))
    return bool(old and new and old != new)


def _is_newly_selected(date: SourcedDate, listing: ListingRow, before: list[Candidate]) -> bool:
    new = date.candidate
    if new is None or new.score < BY_RULE or listing.lastmod_source == "seen":
        return False
    return all(old.slot != new.slot for old in before)


def _first_dated(listing: ListingRow, page: PageState, date: SourcedDate | None) -> ListingRow:
    if date is None:
        return listing
    return _dated(listing, date, max(0, page.answered_at - date.time))


def _changed(listing: ListingRow, page: PageState, date: SourcedDate, run_id: int) -> ListingRow:
    interval, gap = listing.change_interval, page.answered_at - listing.changed_at
    if gap >= NEXT_NIGHT:
        interval = gap if interval is None else round((max(interval, DAY) * gap) ** 0.5)
    return _dated(listing, date, interval)._replace(
        changed_at=page.answered_at, changed_run=run_id, edited_part=page.edited_part
    )


def _dated(listing: ListingRow, date: SourcedDate, interval: int | None) -> ListingRow:
    return listing._replace(
        lastmod=date.time,
        lastmod_source=date.source,
        date_text=date.candidate.text if date.candidate else None,
        date_slot=date.candidate.slot if date.candidate else None,
        change_interval=interval,
    )
