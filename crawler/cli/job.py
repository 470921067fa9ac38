"""The child process of `run` and `schedule`. Its settings come on standard input."""

import json
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from crawler.children import STOP_SIGNAL
from crawler.cli import output
from crawler.cli.progress import progress_display
from crawler.config.settings import SiteSettings
from crawler.errors import Exit
from crawler.schedule.job import do_job, push_backlog


def command(progress: Annotated[bool, Option("--progress")] = False) -> Exit:
    signal.signal(STOP_SIGNAL, signal.default_int_handler)
    order = json.load(sys.stdin)
    site = SiteSettings.parse(order["settings"])
    try:
        if order["push_only"]:
            outcome = push_backlog(site)
        else:
            with progress_display() if progress else nullcontext() as on_progress:
                outcome = do_job(site, Path(order["folder"]), order["started"], on_progress)
    except KeyboardInterrupt:
        # The parent says so.
        return Exit.INTERRUPTED
    output.result(outcome.to_json())
    return outcome.exit_code
