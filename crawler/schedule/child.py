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

from crawler.children import OWN_GROUP, request_stop
from crawler.config.settings import SiteSettings
from crawler.errors import Exit
from crawler.i18n import _
from crawler.schedule.outcome import Outcome, Topic

_TIME_TO_STOP = 20
_POLL = 0.1
_KILLED = -9


@dataclass(frozen=True)
class Launcher:
    arguments: Sequence[str]
    """Of the sitecomb command that does a job. The settings follow on its standard input."""
    folder: Path
    """That of the settings file."""
    stop: Event = field(default_factory=Event)
    """Once set, jobs under way are interrupted."""
    started: float | None = None
    """When `sitecomb run` was called. Under `schedule` it is None."""

    def run(self, site: SiteSettings, push_only: bool = False) -> Outcome:
        topic = Topic.PUSH if push_only else Topic.CRAWL
        order = {"folder": str(self.folder), "started": self.started, "push_only": push_only}
        try:
            code, answer = self._call({"settings": site.private(), **order})
        except OSError as error:
            message = _("The run could not be started ({error}). Check free memory and space.")
            return Outcome(site.quick, checked={topic: message.format(error=error)})
        if answer and "error" not in answer:
            return Outcome.from_json(answer)
        # After a kill for lack of memory, systemd stops the whole service. That is still a crash.
        was_stopped = self.stop.is_set() and code != _KILLED
        if was_stopped or code in (Exit.INTERRUPTED, -SIGINT, -SIGTERM):
            return Outcome(site.quick, postponed=Exit.INTERRUPTED)
        message = _(
            "The run ended abruptly (exit code {code}), perhaps for lack of memory. "
            "The next one goes on from there."
        )
        problem = answer.get("error") or message.format(code=code)
        return Outcome(site.quick, checked={topic: problem})

    def _call(self, order: object) -> tuple[int, dict[str, Any]]:
        # -P: a folder named `crawler` beside the settings must not stand in for this package.
        command = [sys.executable, "-P", "-m", "crawler", *self.arguments]
        # A file, since a pipe would be held open by any worker that outlives a killed child.
        with TemporaryFile() as answer:
            # In a group of its own it hears of Ctrl-C once, from here, and stops in good order.
            with Popen(command, stdin=PIPE, stdout=answer, **OWN_GROUP) as child:
                assert child.stdin
                with suppress(OSError), child.stdin:
                    child.stdin.write(json.dumps(order).encode())
                code = self._wait(child)
            answer.seek(0)
            with suppress(ValueError):
                return code, json.load(answer)
        return code, {}

    def _wait(self, child: Popen[bytes]) -> int:
        while child.poll() is None:
            # Not `stop.wait`: a signal handler that set it meanwhile could find its lock held.
            time.sleep(_POLL)
            if self.stop.is_set():
                request_stop(child)
                try:
                    child.wait(_TIME_TO_STOP)
                except TimeoutExpired:
                    child.kill()
                    return Exit.INTERRUPTED
        return child.returncode
