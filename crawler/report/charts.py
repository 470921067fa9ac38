"""The figures behind the charts, with positions in percent so that they fit any width."""

import heapq
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crawler.i18n import _, ngettext
from crawler.reasons import Reason
from crawler.report.survey import Survey
from crawler.store.runs import RunStatus

_DEEPEST = 8
_MOST_SECTIONS = 8
_MOST_RUNS = 60


class Bar(NamedTuple):
    label: str
    value: int
    percent: float


class Point(NamedTuple):
    x: float
    y: float
    day: str
    listed: int
    held: bool


class Timeline(NamedTuple):
    points: list[Point]
    top: int


def bars(counts: Iterable[tuple[str, int]]) -> list[Bar]:
    pairs = [(label, count) for label, count in counts if count]
    most = max((count for _label, count in pairs), default=1)
    return [Bar(label, count, round(max(0.6, 100 * count / most), 2)) for label, count in pairs]


def over_time(survey: Survey) -> Timeline:
    """A point for each run. Where there are many, each day's last and then an even choice."""
    zone = ZoneInfo(survey.records.timezone)
    runs = [
        (f"{datetime.fromtimestamp(run.started_at, zone):%Y-%m-%d}", run.summary.listed, run.status)
        for run in reversed(survey.records.history)
        if run.summary
    ]
    if len(runs) > _MOST_RUNS:
        runs = list({run[0]: run for run in runs}.values())
        runs = runs[:: -(1 + (len(runs) - 1) // _MOST_RUNS)][::-1]
    top = _round_up(max((listed for _day, listed, _status in runs), default=0))
    points = [
        Point(
            round(100 * number / (len(runs) - 1), 2) if len(runs) > 1 else 50,
            round(100 - 100 * listed / top, 2),
            day,
            listed,
            status is RunStatus.HELD,
        )
        for number, (day, listed, status) in enumerate(runs)
    ]
    return Timeline(points, top)


def _round_up(count: int) -> int:
    """A round figure with a round half, for the top of an axis."""
    unit: int = 10 ** max(0, len(str(count)) - 2)
    return next(top for n in (10, 12, 16, 20, 30, 40, 50, 60, 80, 100) if (top := n * unit) > count)


def by_depth(survey: Survey) -> list[Bar]:
    rows = survey.db.rows(
        "SELECT link_depths.depth, count(*) FROM listings LEFT JOIN link_depths USING (page_id)"
        " WHERE profile = ? GROUP BY link_depths.depth",
        survey.profile,
    )
    counts: Counter[str] = Counter()
    for depth, count in sorted(rows, key=lambda row: (row[0] is None, row[0])):
        counts[_depth_label(depth)] += count
    return bars(counts.items())


def _depth_label(depth: int | None) -> str:
    if depth is None:
        return _("Orphans")
    if depth >= _DEEPEST:
        return _("{count} clicks or more").format(count=_DEEPEST)
    clicks = ngettext("{count} click", "{count} clicks", depth).format(count=depth)
    return clicks if depth else _("Start page")


def by_section(survey: Survey) -> list[Bar]:
    """By first folder. The URLs come sorted, so only the largest sections are ever remembered."""
    query = "SELECT url FROM listings JOIN pages ON id = page_id WHERE profile = ? ORDER BY url"
    root = survey.records.site
    largest: list[tuple[int, str]] = []
    total = top_level = 0

    def section(row: tuple[str]) -> str:
        url = row[0].partition("?")[0]
        # Another host is one section.
        return url[: url.find("/", len(root) if url.startswith(root) else len("https://")) + 1]

    for name, urls in groupby(survey.db.stream(query, survey.profile), section):
        count = sum(1 for _url in urls)
        total += count
        if not name or (count == 1 and name.startswith(root)):
            top_level += count
        elif len(largest) < _MOST_SECTIONS:
            heapq.heappush(largest, (count, name))
        else:
            heapq.heappushpop(largest, (count, name))
    named = sorted([*largest, (top_level, _("Top level"))], key=lambda pair: -pair[0])
    rest = total - sum(count for count, _name in named)
    return bars([*((name, count) for count, name in named), (_("Other sections"), rest)])


def left_out(survey: Survey) -> dict[Reason, int]:
    rows = survey.db.rows(
        "SELECT reason, count(*) FROM verdicts WHERE profile = ? GROUP BY reason"
        " ORDER BY count(*) DESC, reason",
        survey.profile,
    )
    return {Reason(reason): count for reason, count in rows}
