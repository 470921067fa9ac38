"""What is wrong with the last run as a whole. Both formats begin with it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from crawler.clock import clock_time
from crawler.explain.records import Records
from crawler.i18n import _
from crawler.store.runs import RunStatus
from crawler.summary import Summary
from crawler.wording import finding_lines, hold_lines


class Alarm(NamedTuple):
    status: RunStatus
    title: str
    lines: list[str]


def alarms(records: Records) -> Iterator[Alarm]:
    latest, summary = records.latest, records.summary
    if latest and not latest.summary:
        began = clock_time(latest.started_at, records.timezone)
        title = (
            _("The run of {time} failed.")
            if latest.status is RunStatus.FAILED
            else _("The run of {time} is under way, or was interrupted.")
        )
        lines = (latest.error or "").splitlines()
        if summary:
            lines.append(_("The figures in this report are those of the run before it."))
        yield Alarm(latest.status, title.format(time=began), lines)
    if summary and summary.hold:
        title, *lines = hold_lines(summary)
        yield Alarm(RunStatus.HELD, title, lines)


def other_findings(summary: Summary) -> list[str]:
    """The summary's findings, less those that the report has lists for."""
    return finding_lines(
        replace(summary, traps={}, hash_routes=[], ignored_canonicals={}, failed=0)
    )
