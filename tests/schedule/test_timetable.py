from datetime import datetime

import pytest

from crawler.config.cron import next_tick
from crawler.config.settings import SiteSettings
from crawler.schedule.state import SchedulerState
from crawler.schedule.timetable import next_run


def at(text):
    return datetime.fromisoformat(text).timestamp()


def beijing(day_and_time):
    return day_and_time and at(f"2026-05-{day_and_time}+08:00")


@pytest.mark.parametrize(
    ("expression", "after", "expected"),
    [
        # 02:30 does not exist on this day.
        ("30 2 * * *", "2026-03-29T01:00+01:00", "2026-03-29T03:00+02:00"),
        ("30 2 * * *", "2026-03-29T03:00+02:00", "2026-03-30T02:30+02:00"),
        # 02:30 comes twice on this one.
        ("30 2 * * *", "2026-10-25T01:00+02:00", "2026-10-25T02:30+02:00"),
        ("30 2 * * *", "2026-10-25T02:31+02:00", "2026-10-26T02:30+01:00"),
        ("30 2 * * *", "2026-10-25T02:10+01:00", "2026-10-26T02:30+01:00"),
        ("*/30 * * * *", "2026-10-25T02:31+02:00", "2026-10-25T02:00+01:00"),
    ],
)
def test_a_tick_comes_once_when_the_clocks_change(expression, after, expected):
    assert next_tick(expression, "Europe/Berlin", at(after)) == at(expected)


@pytest.mark.parametrize(
    ("full_ended", "ended", "now", "due", "quick"),
    [
        pytest.param(None, None, "10T12:10", "10T12:10", False, id="never run"),
        pytest.param("10T03:20", "10T12:01", "10T12:10", "10T12:30", True, id="daytime"),
        pytest.param("09T03:20", "10T02:31", "10T02:40", "10T03:00", False, id="both at once"),
        pytest.param("01T03:20", "01T12:01", "10T12:10", "02T03:00", False, id="after downtime"),
        pytest.param("10T12:15", "10T12:15", "10T12:16", "10T12:30", True, id="caught up"),
        pytest.param("09T03:20", "10T03:05", "10T03:05", "10T03:00", False, id="behind a quick"),
        pytest.param("10T03:01", "10T03:01", "10T02:58", "10T03:30", True, id="clock put back"),
        pytest.param("30T03:20", "30T03:20", "10T12:10", "10T12:10", False, id="clock was wrong"),
    ],
)
def test_the_next_run(full_ended, ended, now, due, quick):
    site = SiteSettings(site="example.test", schedule="0 3 * * *", quick_schedule="*/30 * * * *")
    scheduler_state = SchedulerState(full_ended_at=beijing(full_ended), ended_at=beijing(ended))
    assert next_run(site, scheduler_state, beijing(now)) == (beijing(due), quick)
