"""Starting worker processes on this machine. It imports little, because it runs before the rest."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

from crawler import debug_log
from crawler.children import OWN_GROUP
from crawler.config.options import CrawlOptions
from crawler.i18n import language_tag

_SLOTS_FOR_A_WORKER = 8
_MOST_BY_DEFAULT = 4


def most_local_workers(options: CrawlOptions) -> int:
    """Besides the coordinator. By default, as many as the cores and slots allow."""
    if options.nodes:
        return 0
    if options.workers:
        return min(options.workers, options.concurrency) - 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(0, min(cores or 1, options.concurrency // _SLOTS_FOR_A_WORKER, _MOST_BY_DEFAULT) - 1)


class WorkerProcess(subprocess.Popen[bytes]):
    def __init__(self) -> None:
        self._is_verbose = debug_log.is_on()
        # -P keeps a stray ./crawler from being run.
        super().__init__(
            [sys.executable, "-P", "-m", "crawler.crawl.worker_main"],
            env=os.environ | {"LANGUAGE": language_tag()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if self._is_verbose else subprocess.DEVNULL,
            **OWN_GROUP,
        )
        # Not the worker's own pid: on Windows, a venv's python.exe only launches the real one.
        self.name = str(self.pid)
        self._relay = threading.Thread(target=debug_log.relay, args=[self.stdout], daemon=True)
        if self._is_verbose:
            self._relay.start()

    def send_orders(self, orders: Mapping[str, object]) -> None:
        """By standard input, where `ps` shows no secret. It stays open while this process lives."""
        assert self.stdin
        line = json.dumps({**orders, "name": self.name, "verbose": self._is_verbose}) + "\n"
        with suppress(OSError):  # It has died already, which `poll` will tell.
            self.stdin.write(line.encode())
            self.stdin.flush()

    def close(self) -> None:
        assert self.stdin
        self.kill()
        self.wait()
        with suppress(OSError):
            self.stdin.close()
        if self._is_verbose:
            self._relay.join()


class Standby:
    """A worker that does its imports alongside the coordinator, and then waits for orders."""

    def __init__(self) -> None:
        self._process: WorkerProcess | None = None

    def warm_up(self, options: CrawlOptions) -> None:
        if most_local_workers(options):
            with suppress(OSError):
                self._process = WorkerProcess()

    def start(self, orders: Mapping[str, object]) -> WorkerProcess:
        """Put it to work, or a new process if it is gone."""
        process, self._process = self._process or WorkerProcess(), None
        process.send_orders(orders)
        return process

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None
