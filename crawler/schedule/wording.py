"""Jobs and timetables in plain lines."""

from shlex import quote

from crawler.clock import clock_time
from crawler.errors import Exit
from crawler.i18n import _
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.timetable import Due
from crawler.wording import headline, summary_lines


def full_lines(site: str, outcome: Outcome) -> list[str]:
    """For someone who is watching."""
    if not outcome.summary:
        return brief_lines(site, outcome)
    # The summary has told of a hold already.
    problems = [text for topic, text in outcome.problems.items() if topic != Topic.HOLD]
    ending = [*outcome.push_lines, *_split(problems)]
    if accept_line(site) in outcome.problems.get(Topic.HOLD, ""):
        ending.insert(0, accept_line(site))
    return [*summary_lines(outcome.summary), *([""] if ending else []), *ending]


def brief_lines(site: str, outcome: Outcome) -> list[str]:
    """For a log: each line names its site."""
    lines = [*outcome.push_lines, *_split(list(outcome.problems.values()))]
    if outcome.postponed == Exit.BUSY:
        lines.append(_("Another run is using this site's state, so this one did not start."))
    elif outcome.postponed:
        lines.append(_("Interrupted. The next run goes on from here."))
    first = [headline(outcome.summary)] if outcome.summary else []
    return first + [f"{site}: {line}" for line in lines]


def accept_line(site: str) -> str:
    return _("The command for that: sitecomb run {site} --accept-changes").format(site=quote(site))


def next_run_line(due: Due | None, zone: str) -> str:
    if not due:
        return _("No schedule is set.")
    message = _("Next run: {time} (quick).") if due.quick else _("Next run: {time} (full).")
    return message.format(time=clock_time(due.at, zone))


def _split(texts: list[str]) -> list[str]:
    return [line for text in texts for line in text.split("\n")]
