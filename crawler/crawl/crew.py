"""More worker processes on this machine."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from crawler.crawl.job import Job
from crawler.store import frontier

_SLOTS_FOR_A_WORKER = 8
_MOST_UNASKED = 4
_WORTH_A_WORKER = 2000
"""Pages in the frontier: fewer are done before a new process has started."""
_BUSY = 0.5
_RESTARTS = 20


class Crew:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._processes: list[subprocess.Popen[bytes]] = []
        self._wanted = (job.options.workers or 1) - 1
        self._starts_left = _RESTARTS + max(self._wanted, _MOST_UNASKED)
        self._sampled = time.monotonic(), time.process_time()

    @classmethod
    @contextmanager
    def of(cls, job: Job) -> Iterator[Self]:
        crew = cls(job)
        try:
            yield crew
        finally:
            for process in crew._processes:
                process.kill()
                process.wait()

    def keep_up(self) -> None:
        """Replace workers that died, and add some once this process is what limits the crawl."""
        if self._job.options.workers is None and not self._wanted and self._is_overworked():
            shares = self._job.options.concurrency // _SLOTS_FOR_A_WORKER
            self._wanted = min(_cores(), shares, _MOST_UNASKED) - 1
        self._processes = [process for process in self._processes if process.poll() is None]
        while len(self._processes) < self._wanted and self._starts_left:
            self._starts_left -= 1
            self._processes.append(self._start())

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
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert process.stdin
        # Secrets go by standard input, where `ps` cannot show them.
        orders = {"options": self._job.options.private(), "parent": os.getpid()}
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(orders).encode())
        return process


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
