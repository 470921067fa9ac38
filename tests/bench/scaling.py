"""The figures of docs/scaling.md: `python -m tests.bench.scaling [cost] [speed]`."""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from crawler import api
from crawler.store.workers import WorkerSession
from tests.bench.measure import SITECOMB, timed
from tests.bench.portal import Portal
from tests.support.postgres import PostgresServer
from tests.support.scrapyd import ScrapydNode

LATENCY, IN_FLIGHT = 0.1, 8
_PARTS = {"judge": "ending", "publish": "ending"}


def speed(scratch, postgres):
    """Whole runs, start-up and publishing included, at 100 ms and 8 in flight for each worker."""
    site, shared = Portal(4000), postgres.new_database()
    with site.served(LATENCY) as origin, ExitStack() as running:
        nodes = [
            running.enter_context(ScrapydNode(scratch(), SITECOMB_STATE=shared)) for _ in range(2)
        ]
        for name, keys in (
            ("SQLite", {"state": "state"}),
            ("PostgreSQL", {"state": shared}),
            ("2 Scrapyd nodes", {"state": shared, "nodes": [node.address for node in nodes]}),
        ):
            rates = {}
            for workers in (1, 2, 4):
                postgres.empty(shared)
                limits = {"workers": workers, "concurrency": workers * IN_FLIGHT}
                rates[workers] = _pages_a_second(site, scratch(), site=origin, **keys, **limits)
            figures = (
                f"{n}: {rate:.0f} ({rate / rates[1]:.2f} times)" for n, rate in rates.items()
            )
            print(f"  {name}, pages a second by workers: {', '.join(figures)}", flush=True)


def _pages_a_second(portal, folder, /, **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    (file := folder / "sitecomb.toml").write_text("\n".join(["[[sites]]", *lines]))
    run = timed(*SITECOMB, "run", "--config", file, "--json", XDG_STATE_HOME=str(folder))
    assert run.summary["listed"] == sum(1 for _ in portal.paths()), run.summary
    assert not run.summary["sites"][0]["summary"]["warnings"], run.summary
    return run.summary["listed"] / run.seconds


def cost(scratch, postgres):
    """Time in transactions for each page, with one worker and a site that answers at once."""
    with Portal(20_000).served() as origin:
        for name, state in (("SQLite", scratch()), ("PostgreSQL", postgres.new_database())):
            spent, started = Counter(), time.process_time()
            with patch.object(WorkerSession, "commit", _timing(WorkerSession.commit, spent)):
                options = {"output": scratch(), "state": str(state), "concurrency": 32}
                pages = api.crawl(origin, workers=1, **options).listed
            spent["processor"] = time.process_time() - started
            # SQLite has one writer, so there a lease waits its turn too.
            turn = spent["commit"] + spent["lease"] * (name == "SQLite")
            each = {part: f"{seconds / pages * 1e6:.0f} µs" for part, seconds in spent.items()}
            print(
                f"  {name}, {pages:,} pages: commit {each['commit']}, lease {each['lease']},"
                f" judge and publish {each['ending']}, the worker's processor {each['processor']};"
                f" the limit of one site is {pages / turn:,.0f} pages a second",
                flush=True,
            )


def _timing(commit, spent):
    def timed_commit(session, work, shared=False):
        part = "lease" if shared else _PARTS.get(getattr(work, "__name__", ""), "commit")
        started = time.perf_counter()
        try:
            return commit(session, work, shared)
        finally:
            spent[part] += time.perf_counter() - started

    return timed_commit


def main(names):
    benchmarks = {benchmark.__name__: benchmark for benchmark in (cost, speed)}
    if not benchmarks.keys() >= set(names):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder, PostgresServer(fsync=True) as postgres:
        os.environ |= {"no_proxy": "127.0.0.1", "XDG_STATE_HOME": folder}
        for name in [name for name in os.environ if name.startswith("SITECOMB_")]:
            del os.environ[name]  # `run` would push with the user's token.
        for name in names or benchmarks:
            print(f"{name}: {benchmarks[name].__doc__}", flush=True)
            benchmarks[name](lambda: Path(tempfile.mkdtemp(dir=folder)), postgres)


if __name__ == "__main__":
    main(sys.argv[1:])
