"""The figures behind the charts, with positions in percent so that they fit any width."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crawler.i18n import _, ngettext
from crawler.store.runs import Run, RunStatus

_DEEPEST = 8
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


def over_time(history: Sequence[Run], timezone: str) -> Timeline:
    """A point for each run. Where there are many, each day's last and then an even choice."""
    zone = ZoneInfo(timezone)
    runs = [
        (f"{datetime.fromtimestamp(run.started_at, zone):%Y-%m-%d}", run.summary.listed, run.status)
        for run in reversed(history)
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


def by_depth(pages: Mapping[int | None, int]) -> list[Bar]:
    counts: Counter[str] = Counter()
    for depth, count in sorted(pages.items(), key=lambda row: (row[0] is None, row[0])):
        counts[_depth_label(depth)] += count
    return bars(counts.items())


def _depth_label(depth: int | None) -> str:
    if depth is None:
        return _("Orphans")
    if depth >= _DEEPEST:
        return _("{count} clicks or more").format(count=_DEEPEST)
    clicks = ngettext("{count} click", "{count} clicks", depth).format(count=depth)
    return clicks if depth else _("Start page")
