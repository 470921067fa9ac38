"""`sitecomb report [SITE] --output FILE`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crawler import api
from crawler.cli import output
from crawler.cli.parameters import ConfigFile, State
from crawler.errors import Exit, UsageError
from crawler.i18n import N_, _

_Site = Annotated[
    str | None,
    Argument(metavar="[SITE]", help=N_("A domain or a URL. Default: an overview of all sites.")),
]
_File = Annotated[
    Path, Option("--output", metavar="FILE", help=N_("The file to write, ending in .html or .csv."))
]


def command(
    file: _File, site: _Site = None, state: State = None, config: ConfigFile = None
) -> Exit:
    is_public = _overview(file, state, config) if site is None else _one(site, file, state, config)
    if is_public:
        output.say(_("That is in the folder of the sitemaps, where anyone may be able to read it."))
    return Exit.DONE


def _one(site: str, file: Path, state: str | None, config: Path | None) -> bool:
    written = api.report(site, file, state=state, config=config)
    line = _("The report on {site} is in {path}").format(site=written.site, path=written.path)
    output.result(written.to_json(), [line])
    return written.public


def _overview(file: Path, state: str | None, config: Path | None) -> bool:
    from crawler.config.file import DEFAULT_FILE, load
    from crawler.schedule.overview import write_overview

    if not (config or DEFAULT_FILE.exists()):
        message = _("Name a site. For an overview of all sites, name their file with --config.")
        raise UsageError(message)
    written = write_overview(load(config), file.expanduser(), state)
    line = _("The overview of all sites is in {path}").format(path=written.path)
    output.result(written.to_json(), [line])
    return written.public
