"""Starting worker processes on this machine. It imports little, because it runs before the rest."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from crawler.config.options import CrawlOptions
from crawler.i18n import language_tag

_SLOTS_FOR_A_WORKER = 8
_MOST_UNASKED = 4

Process = subprocess.Popen[bytes]


def most_local_workers(options: CrawlOptions) -> int:
    """Besides the coordinator. By default, as many as the cores and slots allow."""
    if options.nodes:
        return 0
    if options.workers:
        return min(options.workers, options.concurrency) - 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(0, min(cores or 1, options.concurrency // _SLOTS_FOR_A_WORKER, _MOST_UNASKED) - 1)


class Standby:
    """A worker that does its imports alongside the coordinator, and then waits for orders."""

    def __init__(self) -> None:
        self._process: Process | None = None

    def warm_up(self, options: CrawlOptions) -> None:
        if most_local_workers(options):
            with suppress(OSError):
                self._process = _spawn()

    def start(self, orders: Mapping[str, object]) -> Process:
        """Put it to work, or a new process if it is gone."""
        process, self._process = self._process or _spawn(), None
        assert process.stdin
        # Secrets go by standard input, where `ps` cannot show them.
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(orders).encode())
        return process

    def close(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
            self._process = None


def _spawn() -> Process:
    # Its own session keeps Ctrl-C away from it, and -P keeps a stray ./crawler from being run.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "crawler.crawl.worker_main"],
        env=os.environ | {"LANGUAGE": language_tag()},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
