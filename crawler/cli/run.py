"""`sitecomb run [SITE...]`"""

from typing import Annotated

from typer import Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteNames
from crawler.cli.unattended import launching
from crawler.config.file import load
from crawler.config.options import CrawlOptions
from crawler.errors import Exit
from crawler.schedule.attendant import Attendant
from crawler.schedule.delivery import check_addresses
from crawler.schedule.outcome import Outcome
from crawler.schedule.wording import full_lines

_FIELDS = CrawlOptions.model_fields
_WORST_FIRST = (Exit.INTERRUPTED, Exit.FAILED, Exit.HELD, Exit.BUSY, Exit.DONE)


def command(
    names: SiteNames = None,
    config: ConfigFile = None,
    quick: Annotated[bool, Option("--quick", help=_FIELDS["quick"].description)] = False,
    accept_changes: Annotated[
        bool, Option("--accept-changes", help=_FIELDS["accept_changes"].description)
    ] = False,
) -> Exit:
    settings = load(config)
    sites = settings.choose(names)
    check_addresses(sites)
    outcomes: dict[str, Outcome] = {}
    with launching(settings.file, "--progress") as launcher:
        for site in sites:
            if launcher.stop.is_set():
                break
            outcome = Attendant(site, launcher, output.say).attend(
                quick=quick or site.quick, accept_changes=accept_changes or site.accept_changes
            )
            output.show([*([""] if outcomes else []), *full_lines(site.key, outcome)])
            outcomes[site.key] = outcome
    output.result(_as_json(outcomes))
    if len(outcomes) < len(sites):
        return Exit.INTERRUPTED
    return min((outcome.exit_code for outcome in outcomes.values()), key=_WORST_FIRST.index)


def _as_json(outcomes: dict[str, Outcome]) -> dict[str, object]:
    summaries = [outcome.summary for outcome in outcomes.values() if outcome.summary]
    totals = {
        count: sum(getattr(summary, count) for summary in summaries)
        for count in ("listed", "added", "changed", "removed")
    }
    sites = [
        {
            "site": key,
            "exit_code": outcome.exit_code,
            "summary": outcome.summary and outcome.summary.to_json(),
            "pushes": outcome.pushes,
            "problems": outcome.problems,
        }
        for key, outcome in outcomes.items()
    ]
    return {**totals, "sites": sites}
