"""`sitecomb run [SITE...]`"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Annotated

from typer import Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteNames
from crawler.cli.unattended import launching
from crawler.config.file import load
from crawler.config.options import CrawlOptions
from crawler.config.settings import SiteSettings
from crawler.errors import Exit
from crawler.i18n import N_
from crawler.schedule.delivery import check_addresses
from crawler.schedule.outcome import Outcome
from crawler.schedule.site_runner import SiteRunner
from crawler.schedule.wording import full_lines

_FIELDS = CrawlOptions.model_fields
_JOBS_HELP = N_("Most sites to run at once. Default: one, or one for each node.")
Jobs = Annotated[int | None, Option("--jobs", metavar="N", min=1, help=_JOBS_HELP)]
_WORST_FIRST = (Exit.INTERRUPTED, Exit.FAILED, Exit.HELD, Exit.BUSY, Exit.DONE)


def command(
    names: SiteNames = None,
    config: ConfigFile = None,
    quick: Annotated[bool, Option("--quick", help=_FIELDS["quick"].description)] = False,
    accept_changes: Annotated[
        bool, Option("--accept-changes", help=_FIELDS["accept_changes"].description)
    ] = False,
    jobs: Jobs = None,
) -> Exit:
    settings = load(config)
    sites = settings.choose(names)
    check_addresses(sites)
    outcomes: dict[str, Outcome] = {}
    # One site at a time for each node. Several progress lines would garble one another.
    nodes = {node for site in sites for node in site.nodes}
    at_once = min(jobs or len(nodes) or 1, len(sites))
    job_options = ["--progress"] if at_once == 1 else []
    with launching(settings.file, *job_options) as launcher, ThreadPoolExecutor(at_once) as pool:
        launcher = replace(launcher, started=time.time())

        def attend(site: SiteSettings) -> Outcome | None:
            if launcher.stop.is_set():
                return None
            return SiteRunner(site, launcher, output.say).attend(
                quick=quick or site.quick, accept_changes=accept_changes or site.accept_changes
            )

        in_order = map(attend, sites) if at_once == 1 else pool.map(attend, sites)
        for site, outcome in zip(sites, in_order, strict=True):
            if outcome:
                output.show([*([""] if outcomes else []), *full_lines(site.name, outcome)])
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
