"""`sitecomb report SITE --output FILE`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from crawler import api
from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteName, State
from crawler.errors import Exit
from crawler.i18n import N_, _

_File = Annotated[
    Path, Option("--output", metavar="FILE", help=N_("The file to write, ending in .html or .csv."))
]


def command(site: SiteName, file: _File, state: State = None, config: ConfigFile = None) -> Exit:
    written = api.report(site, file, state=state, config=config)
    line = _("The report on {site} is in {path}").format(site=written.site, path=written.path)
    output.result(written.to_json(), [line])
    if written.public:
        output.say(_("That is in the folder of the sitemaps, where anyone may be able to read it."))
    return Exit.DONE
