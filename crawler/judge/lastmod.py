"""`lastmod` is true or absent, and `changefreq` follows it."""

from collections import deque
from typing import NamedTuple

from crawler.clock import DAY
from crawler.store.database import Database

_HOUR = 3600
_NEXT_NIGHT = 20 * _HOUR
"""Nightly runs are a day apart, give or take how long each takes."""
_LEAST_FOR_A_REBUILD = 20
_FREQUENCIES = ((3 * DAY, "daily"), (14 * DAY, "weekly"), (90 * DAY, "monthly"))


class Times(NamedTuple):
    """What a page's answer says about its age."""

    seen: int
    modified: int | None
    header: int | None
    published: int | None

    @property
    def stated(self) -> int | None:
        return self.modified or self.published

    def by_trust(self, is_rebuilt: bool) -> list[tuple[int, str]]:
        order = ("published", "header") if is_rebuilt else ("header", "published")
        named = ((getattr(self, source), source) for source in ("modified", *order))
        return [(time, source) for time, source in named if time]


class Dating(NamedTuple):
    lastmod: int | None
    source: str | None
    interval: int | None
    """The expected seconds between changes."""
    changed_at: int


def first_dating(times: Times, is_rebuilt: bool) -> Dating:
    for lastmod, source in times.by_trust(is_rebuilt):
        return Dating(lastmod, source, max(0, times.seen - lastmod), times.seen)
    return Dating(None, None, None, times.seen)


def next_dating(old: Dating, times: Times, is_rebuilt: bool, content_changed: bool) -> Dating:
    """For a page whose content or stated time changed."""
    later = [
        (time, source)
        for time, source in times.by_trust(is_rebuilt)
        if time > (old.lastmod or 0) and (content_changed or source != "header")
    ]
    if not later and not content_changed:
        # A template that drops its dates, or corrects them, has not changed the page.
        return old
    lastmod, source = later[0] if later else (times.seen, "seen")
    interval, gap = old.interval, times.seen - old.changed_at
    if gap >= _NEXT_NIGHT:
        interval = gap if interval is None else round((max(interval, DAY) * gap) ** 0.5)
    return Dating(lastmod, source, interval, times.seen)


def changefreq(interval: int | None) -> str | None:
    if interval is None:
        return None
    return next((name for longest, name in _FREQUENCIES if interval < longest), "yearly")


def was_rebuilt(db: Database) -> bool:
    """Whether most of the site has a Last-Modified within one hour."""
    total = db.value("SELECT count(*) FROM answers WHERE fingerprint IS NOT NULL")
    if total < _LEAST_FOR_A_REBUILD:
        return False
    hour: deque[int] = deque()
    for (time,) in db.stream(
        "SELECT header_time FROM answers WHERE fingerprint IS NOT NULL AND header_time IS NOT NULL"
        " ORDER BY header_time"
    ):
        hour.append(time)
        while time - hour[0] > _HOUR:
            hour.popleft()
        if 2 * len(hour) > total:
            return True
    return False
