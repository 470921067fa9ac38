"""The other workers of a run, and those among them that are processes on this machine."""

import logging
import time
from typing import Protocol

from crawler.config.options import CrawlOptions
from crawler.i18n import _
from crawler.store import frontier, warnings, workers
from crawler.store.warnings import WarningKind
from crawler.workers.context import WorkerContext
from crawler.workers.processes import Standby, WorkerProcess, most_local_workers

logger = logging.getLogger(__name__)

MOST_DEATHS = 100
"""In a run. A URL that kills workers accounts for only a few."""

_WORTH_A_WORKER = 500
"""Pages in the frontier: fewer are done before another process has joined."""
_STANDS_BY_FOR = 10
_BUSY = 0.5
_FAILURES_FOR_A_WORKER = 3


class Pool(Protocol):
    @property
    def relieves_coordinator(self) -> bool:
        """Whether the coordinator is to fetch no pages. Once false, it stays so."""

    def keep_up(self) -> None:
        """Start the workers that are missing, and return the leases of those that died."""

    def drop(self, name: str) -> None:
        """This worker fell silent, and has lost its place."""

    def close(self) -> None: ...


class LocalPool:
    relieves_coordinator = False

    def __init__(self, job: WorkerContext, standby: Standby) -> None:
        self._job, self._standby = job, standby
        self._standby_until = time.monotonic() + _STANDS_BY_FOR
        self._processes: dict[str, WorkerProcess] = {}
        self._most = most_local_workers(job.options)
        self._wanted = self._most if job.options.workers else 0
        self._deaths = self._failures = 0
        self._sampled = time.monotonic(), time.process_time()

    def keep_up(self) -> None:
        job = self._job
        if self._wanted < self._most and self._is_overworked():
            self._wanted = self._most
        elif time.monotonic() > self._standby_until:
            self._standby.close()
        for name, process in list(self._processes.items()):
            if process.poll() is not None:
                self._processes.pop(name).close()
                self._note_end(name, process.returncode)
        while len(self._processes) < self._wanted and self._may_start:
            try:
                process = self._start()
            except OSError:
                self._failures += 1
            else:
                self._processes[process.name] = process
                logger.debug("Started worker %s", process.name)
        # If a URL kills whoever reads it, the run outlives it.
        job.session.is_spared = bool(self._processes)

    def drop(self, name: str) -> None:
        if process := self._processes.pop(name, None):
            process.close()
            self._deaths += 1

    def close(self) -> None:
        for process in self._processes.values():
            process.close()

    @property
    def _may_start(self) -> bool:
        return self._deaths < MOST_DEATHS and self._failures < _FAILURES_FOR_A_WORKER * self._wanted

    def _note_end(self, name: str, code: int) -> None:
        logger.debug("Worker %s ended with exit code %d", name, code)
        if workers.dismiss(self._job.db, name, died=True):
            self._deaths += 1
        else:
            self._failures += 1
        if code and not self._may_start:
            message = _("Workers kept failing, so the run went on with fewer. See the log.")
            warnings.add(self._job.db, WarningKind.WARNING, [message])

    def _is_overworked(self) -> bool:
        job, (then, used) = self._job, self._sampled
        now, now_used = self._sampled = time.monotonic(), time.process_time()
        is_busy = now_used - used > _BUSY * (now - then)
        return is_busy and frontier.size(job.db, job.plan.quick) >= _WORTH_A_WORKER

    def _start(self) -> WorkerProcess:
        job = self._job
        # Under `run` the options are a site's settings, which hold more than a worker needs.
        options = CrawlOptions.private(job.options)
        orders = {"options": options, "coordinator": job.plan.coordinator}
        return self._standby.start(orders)
