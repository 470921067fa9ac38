"""`sitecomb schedule`"""

import time
from typing import Annotated

from typer import Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile
from crawler.cli.unattended import launching
from crawler.config.file import DEFAULT_FILE
from crawler.errors import Exit
from crawler.i18n import N_, _
from crawler.schedule.scheduler import Scheduler

_Jobs = Annotated[
    int,
    Option("--jobs", metavar="N", min=1, show_default="4", help=N_("Most sites to run at once.")),
]


def command(config: ConfigFile = None, jobs: _Jobs = 4) -> Exit:
    file = config or DEFAULT_FILE
    with launching(file) as launcher:
        Scheduler(file, launcher, _log).run(jobs)
    _log(_("Stopped."))
    output.result({"stopped": True})
    return Exit.DONE


def _log(line: str) -> None:
    output.say(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}")
