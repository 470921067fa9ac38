"""Progress of a crawl: one live line on a terminal, an occasional plain line elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crawler import debug_log
from crawler.cli import output
from crawler.i18n import _
from crawler.summary import Progress

_FIRST_PAUSE = 10
_LONGEST_PAUSE = 600


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    if debug_log.is_on() or not (sys.stderr and sys.stderr.isatty()):
        yield PlainProgress()
        return

    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    # No refresh thread: the crawl may fork its workers.
    with Live(
        Text(_("Starting…")),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as live:
        # A killed process could not bring a hidden cursor back.
        live.console.show_cursor()
        yield lambda progress: live.update(Text(_line(progress)), refresh=True)


class PlainProgress:
    """Lines grow rarer, so that a pass of many hours does not fill a log."""

    def __init__(self) -> None:
        self._pause = _FIRST_PAUSE
        self._due = time.monotonic() + self._pause

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            output.say(_line(progress))
            self._pause = min(self._pause * 2, _LONGEST_PAUSE)
            self._due = time.monotonic() + self._pause


def _line(progress: Progress) -> str:
    message = _("{done:,} done, {queued:,} queued, {rate:,.1f} a second, {errors:,} failed")
    return message.format(**progress._asdict())
