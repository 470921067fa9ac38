"""When a site is due. However many ticks were missed, they come to one run."""

from typing import NamedTuple

from crawler.config.cron import next_tick
from crawler.config.settings import SiteSettings
from crawler.schedule.state import SchedulerState

# A clock that is put back a little must not repeat a run; one that was years ahead must not
# put off the next until then.
_CLOCK_SLACK = 3600


class Due(NamedTuple):
    at: float
    quick: bool


def next_run(site: SiteSettings, scheduler_state: SchedulerState, now: float) -> Due | None:
    """The next run, which may lie in the past. A site that has never run is due now."""

    def tick(expression: str, last: float | None) -> float:
        if last is None or last > now + _CLOCK_SLACK:
            return now
        return next_tick(expression, site.timezone, last)

    # Each counts from the end of a run, so that a slow site is not crawled without a pause.
    full = site.schedule and Due(tick(site.schedule, scheduler_state.full_ended_at), quick=False)
    quick = site.quick_schedule and Due(
        tick(site.quick_schedule, scheduler_state.ended_at), quick=True
    )
    if full and (not quick or full.at <= max(quick.at, now)):
        return full
    return quick or None
