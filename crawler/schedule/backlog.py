"""When Baidu's backlog may have the day's quota: once no later run could find a better use for it.

Cron does not say when it will call again, so that is read from the times of earlier days' runs.
"""

from collections.abc import Sequence

from crawler.clock import DAY
from crawler.config.cron import next_tick
from crawler.config.settings import SiteSettings
from crawler.push.baidu import next_midnight
from crawler.store import metadata

_CLOSING = 600
"""Seconds before midnight, which leaves time to try again."""
_DRIFT = 600
"""How far apart two days' starts of one cron job may lie."""
_LEAST_GAP = 280
"""Between remembered starts, to bound their number."""
_EVEN_WITHIN = 90


def closing_time(now: float) -> float:
    return next_midnight(now) - _CLOSING


def holds_backlog(site: SiteSettings, started: float | None, now: float) -> bool:
    """Remember this run, and tell whether another is to be expected today.

    `started` is when `sitecomb run` was called. Under `schedule` it is None.
    """
    # A run that goes on past midnight is of use only to the new day.
    start = started if started and next_midnight(started) > now else now
    with site.location.open_existing() as db:
        earlier = [t for t in metadata.get(db, "push_starts") or [] if 0 <= now - t < 8 * DAY]
        if not earlier or start - earlier[-1] >= _LEAST_GAP:
            metadata.put(db, "push_starts", [*earlier, int(start)])
    if now >= closing_time(now):
        return False
    days = _EarlierDays(earlier, start, now)
    if started is None:
        # It pushes at closing time, unless this machine is off by then, as it was yesterday.
        return days.ran_later(1) or not days.ran(1)
    is_planned = bool(
        site.quick_schedule
        and next_tick(site.quick_schedule, site.timezone, now) < next_midnight(now)
    )
    if not days.starts:
        return is_planned
    if not days.ran_later(1):
        return False
    # One day's runs may have been made by hand. A week ago tells of weekends too.
    if second_day := next(filter(days.ran, (7, 2)), None):
        return days.ran_later(second_day)
    return is_planned or days.look_regular()


class _EarlierDays:
    def __init__(self, starts: Sequence[float], start: float, now: float) -> None:
        self._start, self._now, self._midnight = start, now, next_midnight(now)
        self.starts = [each for each in starts if each < self._midnight - DAY]

    def ran(self, days_ago: int) -> bool:
        return self._any_between(self._midnight - DAY, self._midnight, days_ago)

    def ran_later(self, days_ago: int) -> bool:
        """At a time of day that is still to come."""
        return self._any_between(max(self._start + _DRIFT, self._now), self._midnight, days_ago)

    def look_regular(self) -> bool:
        """Yesterday had a run at this time too, or ended with runs at even intervals."""
        if self._any_between(self._start - _DRIFT, self._start + _DRIFT, 1):
            return True
        last = self.starts[-3:]
        return len(last) == 3 and abs(last[2] - 2 * last[1] + last[0]) <= _EVEN_WITHIN

    def _any_between(self, first: float, last: float, days_ago: int) -> bool:
        return any(first <= each + days_ago * DAY < last for each in self.starts)
