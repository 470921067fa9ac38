"""Cron expressions in a time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from crawler.i18n import _

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


def next_tick(expression: str, zone: str, after: float) -> float:
    """The first time later than `after`. A fixed time comes once on a day when the clocks move."""
    ticks = CronSim(expression, datetime.fromtimestamp(after, ZoneInfo(zone)))
    # In an hour that is repeated, cronsim answers with its first passing, which may be over.
    return next(time for tick in ticks if (time := tick.timestamp()) > after)


def check_expression(text: str) -> str:
    expression = _SHORTHANDS.get(text, text)
    try:
        next_tick(expression, "UTC", 0)
    except (CronSimError, StopIteration):
        raise ValueError(
            _('Give minute, hour, day, month and weekday as cron does, such as "30 3 * * *".')
        ) from None
    return expression


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(_("Give a time zone's name, such as Asia/Shanghai or UTC.")) from None
    return name
