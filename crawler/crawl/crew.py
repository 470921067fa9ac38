"""The other workers of a run, and those among them that are processes on this machine."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import Protocol

from crawler.config.options import CrawlOptions
from crawler.crawl.job import Job
from crawler.i18n import _, language_tag
from crawler.store import frontier, remarks, workers
from crawler.store.remarks import Remark

MOST_DEATHS = 100
"""In a run. A URL that kills workers accounts for only a few."""

_SLOTS_FOR_A_WORKER = 8
_MOST_UNASKED = 4
_WORTH_A_WORKER = 2000
"""Pages in the frontier: fewer are done before a new process has started."""
_BUSY = 0.5
_FAILURES_FOR_A_WORKER = 3


class Crew(Protocol):
    @property
    def relieves_lead(self) -> bool:
        """Whether the lead is to fetch no pages. Once false, it stays so."""

    def keep_up(self) -> None:
        """Start the workers that are missing, and return the leases of those that died."""

    def drop(self, name: str) -> None:
        """This worker fell silent, and has lost its place."""

    def close(self) -> None: ...


class LocalCrew:
    relieves_lead = False

    def __init__(self, job: Job) -> None:
        self._job = job
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._wanted = min(job.options.workers or 1, job.options.concurrency) - 1
        self._deaths = self._failures = 0
        self._sampled = time.monotonic(), time.process_time()

    def keep_up(self) -> None:
        job = self._job
        if job.options.workers is None and not self._wanted and self._is_overworked():
            shares = job.options.concurrency // _SLOTS_FOR_A_WORKER
            self._wanted = min(_cores(), shares, _MOST_UNASKED) - 1
        for name, process in list(self._processes.items()):
            if process.poll() is not None:
                del self._processes[name]
                self._note_end(name, process.returncode)
        while len(self._processes) < self._wanted and self._may_start:
            try:
                process = self._start()
            except OSError:
                self._failures += 1
            else:
                self._processes[str(process.pid)] = process
        # If a URL kills whoever reads it, the run outlives it.
        job.seat.is_spared = bool(self._processes)

    def drop(self, name: str) -> None:
        if process := self._processes.pop(name, None):
            process.kill()
            process.wait()
            self._deaths += 1

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
            process.wait()

    @property
    def _may_start(self) -> bool:
        return self._deaths < MOST_DEATHS and self._failures < _FAILURES_FOR_A_WORKER * self._wanted

    def _note_end(self, name: str, code: int) -> None:
        if workers.dismiss(self._job.db, name, died=True):
            self._deaths += 1
        else:
            self._failures += 1
        if code and not self._may_start:
            message = _("Workers kept failing, so the run went on with fewer. See the log.")
            remarks.add(self._job.db, Remark.WARNING, [message])

    def _is_overworked(self) -> bool:
        job, (then, used) = self._job, self._sampled
        if job.options.concurrency < 2 * _SLOTS_FOR_A_WORKER or _cores() < 2:
            return False
        now, now_used = self._sampled = time.monotonic(), time.process_time()
        is_busy = now_used - used > _BUSY * (now - then)
        return is_busy and frontier.size(job.db, job.plan.quick) >= _WORTH_A_WORKER

    def _start(self) -> subprocess.Popen[bytes]:
        # Its own session keeps Ctrl-C for the lead, and -P keeps a stray ./crawler from being run.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "crawler.crawl.worker"],
            env=os.environ | {"LANGUAGE": language_tag()},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert process.stdin
        # Secrets go by standard input, where `ps` cannot show them. Those of a push stay here.
        options = CrawlOptions.private(self._job.options)
        orders = {"options": options, "lead": self._job.plan.lead, "parent": os.getpid()}
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(orders).encode())
        return process


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
