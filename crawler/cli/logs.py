"""`sitecomb logs SITE FILE...`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteName, State
from crawler.errors import Exit, UsageError
from crawler.i18n import N_, _

_Files = Annotated[
    list[Path] | None,
    Argument(metavar="FILE", help=N_("Access logs, or globs. Default: the site's access_log.")),
]
_TrustAgent = Annotated[
    bool,
    Option("--trust-agent", help=N_("Believe the User-Agent without DNS, as behind a CDN.")),
]


def command(
    site: SiteName,
    files: _Files = None,
    trust_agent: _TrustAgent = False,
    state: State = None,
    config: ConfigFile = None,
) -> Exit:
    from crawler.config.file import settings_for
    from crawler.logs.update import update
    from crawler.logs.wording import overview_lines, reading_lines

    settings = settings_for(site, config, state)
    patterns = files or settings.access_log
    if not patterns:
        raise UsageError(_("Name the logs to read, or give this site access_log in sitecomb.toml."))
    reading, overview = update(settings.location, patterns, trust_agent or settings.trust_agent)
    lines = [*reading_lines(reading), "", *overview_lines(overview, settings.timezone)]
    was_read = reading.files or reading.new_visits
    output.result(asdict(reading) | overview.to_json(), lines if was_read else [])
    output.say(*reading.errors)
    return Exit.FAILED if reading.errors else Exit.DONE
