"""Which dates in one of the site's own sitemaps or feeds can be believed."""

from bisect import bisect_right
from collections.abc import Mapping

from crawler.clock import BEIJING_OFFSET, DAY
from crawler.page.times import plausible

_JUST_NOW = 120
_LEAST_STAMPED = 3
_MOST_TODAY = 0.2
_WRITING_A_SITEMAP = 3600
_WRITING_A_FEED = 60
"""The entries of a busy site's feed may truly lie within an hour."""


def believable(times: Mapping[int, int], now: float, is_feed: bool) -> dict[int, int]:
    """Of the times by page, those that do not merely tell when the file was written."""
    ordered = sorted(times.values())
    stamped = _stamped(ordered, _WRITING_A_FEED if is_feed else _WRITING_A_SITEMAP)
    # The server's today may still be Beijing's yesterday.
    bare_days = {time for time in ordered if (time + BEIJING_OFFSET) % DAY == 0}
    today = {day for day in bare_days if 0 <= now - day < 2 * DAY and not is_feed}
    today = {day for day in today if ordered.count(day) > _MOST_TODAY * len(ordered)}
    return {
        page_id: time
        for page_id, time in times.items()
        if plausible(time, now - _JUST_NOW) and time not in stamped and time not in today
    }


def _stamped(ordered: list[int], seconds: int) -> range:
    """The span of that length which holds most of the times, if there is one."""
    for first, time in enumerate(ordered[: len(ordered) // 2 + 1]):
        count = bisect_right(ordered, time + seconds) - first
        if 2 * count > len(ordered) and count >= _LEAST_STAMPED:
            return range(time, ordered[first + count - 1] + seconds + 1)
    return range(0)
