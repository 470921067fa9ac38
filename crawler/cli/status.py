"""`sitecomb status [SITE...]`"""

import time
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteNames
from crawler.clock import clock_time
from crawler.config.file import load
from crawler.errors import Exit
from crawler.i18n import N_, _
from crawler.logs.wording import status_lines
from crawler.push.wording import engine_name
from crawler.schedule.health import Condition, Health, examine
from crawler.schedule.wording import next_run_line
from crawler.store.runs import RunStatus

_RESULTS = {
    RunStatus.DONE: N_("Last run: {time}, done."),
    RunStatus.HELD: N_("Last run: {time}, held back."),
    RunStatus.FAILED: N_("Last run: {time}, failed."),
}


def command(names: SiteNames = None, config: ConfigFile = None) -> Exit:
    settings = load(config)
    now, configured_at = time.time(), settings.file.stat().st_mtime
    sites = [examine(site, now, configured_at) for site in settings.choose(names)]
    sound = all(health.condition in (Condition.OK, Condition.NEW) for health in sites)
    output.result(
        {"ok": sound, "sites": [_as_json(health) for health in sites]},
        (line for health in sites for line in _paragraph(health)),
    )
    return Exit.DONE if sound else Exit.FAILED


def _paragraph(health: Health) -> Iterator[str]:
    yield _("{site}: {condition}").format(site=health.name, condition=health.condition.label)
    yield from (f"  {line}" for line in _details(health))


def _details(health: Health) -> Iterator[str]:
    zone = health.site.timezone
    if (last := health.last) and last.ended_at:
        yield _(_RESULTS[last.status]).format(time=clock_time(last.ended_at, zone))
    if health.listed is not None:
        yield _("URLs listed: {count:,}.").format(count=health.listed)
        for engine, count in health.backlog.items():
            message = _("Not yet pushed to {engine}: {count:,}.")
            yield message.format(engine=engine_name(engine), count=count)
    if health.running:
        yield _("A run is under way.")
    elif health.overdue and health.due:
        message = _("A run was due at {time}. Check that `sitecomb schedule`, or cron, is running.")
        yield message.format(time=clock_time(health.due.at, zone))
    else:
        yield next_run_line(health.due, zone)
    for text in health.problems.values():
        yield from text.split("\n")
    if health.unsent_notices:
        message = _("Notices not yet sent: {count}. Check the addresses under notify.")
        yield message.format(count=health.unsent_notices)
    if health.spiders:
        yield from status_lines(health.spiders, zone)


def _as_json(health: Health) -> dict[str, object]:
    def stamp(moment: float | None) -> str | None:
        zone = ZoneInfo(health.site.timezone)
        return datetime.fromtimestamp(moment, zone).isoformat() if moment else None

    last, due = health.last, health.due
    return {
        "site": health.site.key,
        "name": health.name,
        "condition": health.condition,
        "running": health.running,
        "overdue": health.overdue,
        "listed": health.listed,
        "backlog": health.backlog,
        "last_run": last
        and {"result": last.status, "quick": last.quick, "ended_at": stamp(last.ended_at)},
        "next_run": due and {"at": stamp(due.at), "quick": due.quick},
        "problems": health.problems,
        "unsent_notices": health.unsent_notices,
        "spiders": health.spiders and health.spiders.to_json(),
    }
