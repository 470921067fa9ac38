"""Parameters that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crawler.i18n import N_

SiteName = Annotated[str, Argument(metavar="SITE", help=N_("A domain or a URL."))]
SiteNames = Annotated[
    list[str] | None,
    Argument(metavar="SITE", help=N_("Only these sites of the file. Default: all of them.")),
]
State = Annotated[
    str | None,
    Option(
        "--state",
        metavar="DIR",
        help=N_("Folder, or postgresql:// address, for what is kept between runs."),
    ),
]
ConfigFile = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help=N_("The settings file. Default: ./sitecomb.toml.")),
]
