"""Beijing time, which Baidu and Chinese sites go by, and times as people read them."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

DAY = 86_400
BEIJING_OFFSET = 8 * 3_600
BEIJING = timezone(timedelta(seconds=BEIJING_OFFSET))


def clock_time(moment: float, zone: str) -> str:
    return f"{datetime.fromtimestamp(moment, ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}"
