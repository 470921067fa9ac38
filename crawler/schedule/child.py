"""Do a job in a process of its own, so that its memory, or its crash, ends with it."""

import json
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from signal import SIGINT, SIGTERM
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from threading import Event
from typing import Any

from crawler.config.settings import SiteSettings
from crawler.errors import Exit
from crawler.i18n import _
from crawler.schedule.outcome import Outcome, Topic

_TIME_TO_STOP = 20
_POLL = 0.1


@dataclass(frozen=True)
class Launcher:
    arguments: Sequence[str]
    """Of the sitecomb command that does a job. The settings follow on its standard input."""
    folder: Path
    """That of the settings file."""
    stop: Event = field(default_factory=Event)
    """Once set, jobs under way are interrupted."""

    def run(self, site: SiteSettings) -> Outcome:
        try:
            code, answer = self._call({"settings": site.private(), "folder": str(self.folder)})
        except OSError as error:
            message = _("The run could not be started ({error}). Check free memory and space.")
            return Outcome(site.quick, checked={Topic.CRAWL: message.format(error=error)})
        if answer and "error" not in answer:
            return Outcome.from_json(answer)
        if self.stop.is_set() or code in (Exit.INTERRUPTED, -SIGINT, -SIGTERM):
            return Outcome(site.quick, postponed=Exit.INTERRUPTED)
        message = _(
            "The run ended abruptly (exit code {code}), perhaps for lack of memory. "
            "The next one goes on from there."
        )
        problem = answer.get("error") or message.format(code=code)
        return Outcome(site.quick, checked={Topic.CRAWL: problem})

    def _call(self, order: object) -> tuple[int, dict[str, Any]]:
        # -P: a folder named `crawler` beside the settings must not stand in for this package.
        command = [sys.executable, "-P", "-m", "crawler", *self.arguments]
        # A file, since a pipe would be held open by any worker that outlives a killed child.
        with TemporaryFile() as answer:
            # In a session of its own it hears of Ctrl-C once, from here, and stops in good order.
            with Popen(command, stdin=PIPE, stdout=answer, start_new_session=True) as child:
                assert child.stdin
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.write(json.dumps(order).encode())
                self._wait(child)
            answer.seek(0)
            with suppress(ValueError):
                return child.returncode, json.load(answer)
        return child.returncode, {}

    def _wait(self, child: Popen[bytes]) -> None:
        while child.poll() is None:
            # Not `stop.wait`: a signal handler that set it meanwhile could find its lock held.
            time.sleep(_POLL)
            if self.stop.is_set():
                child.terminate()
                with suppress(TimeoutExpired):
                    child.wait(_TIME_TO_STOP)
                child.kill()
                return
