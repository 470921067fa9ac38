"""Which process sent a request, as Linux's /proc tells it."""

import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

needs_proc = pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="it needs Linux's /proc")


class Senders:
    """Watches `site`. It looks only among the processes that `roots` lead to."""

    def __init__(self, site):
        self.roots = []
        self.requests = Counter()
        self._site = site
        self._by_connection = {}
        site.routes = {path: self._noting(answer) for path, answer in site.routes.items()}

    def _noting(self, answer):
        def note(visit):
            if pid := self.of(visit):
                self.requests[pid] += 1
            return answer

        return note

    def of(self, visit):
        if visit.connection not in self._by_connection:
            self._by_connection[visit.connection] = self._owner(visit.connection)
        return self._by_connection[visit.connection]

    def wait_for(self, count):
        wait_until(lambda: len(self.requests) >= count)

    def _owner(self, port):
        ends = [f"0100007F:{number:04X}" for number in (port, self._site.port)]
        rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
        sockets = {f"socket:[{row[9]}]" for row in rows if row[1:3] == ends}
        for pid in _families(self.roots):
            for link in Path(f"/proc/{pid}/fd").glob("*"):
                with suppress(OSError):
                    if str(link.readlink()) in sockets:
                        return pid
        return None


def _families(pids):
    for pid in pids:
        yield pid
        with suppress(OSError):
            yield from _families(
                map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
            )


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
