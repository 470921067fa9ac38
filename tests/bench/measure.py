"""Timing whole commands, as users run them."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SITECOMB = (sys.executable, "-m", "crawler")
_PEERS = Path(tempfile.gettempdir(), "sitecomb-peers")
_PACKAGES = (
    "@spider-rs/spider-rs@0.0.157",
    "@spider-rs/spider-rs-linux-x64-gnu@0.0.157",
    "sitemap@8.0.2",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """The peak of the largest process."""
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes} MB"

    @property
    def summary(self):
        return json.loads(self.output)


def timed(*command, **variables):
    environment = os.environ | {"no_proxy": "127.0.0.1"} | variables
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)],
            env=environment,
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
        if done.returncode:
            sys.exit(f"{command} exited with {done.returncode}:\n{done.stderr[-2000:]}")
        return Cost(seconds, int(peak.read()) // 1024, done.stdout)


def median(costs):
    costs = list(costs)
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs), costs[0].output)


def crawl(origin, folder, *options, again=False):
    if not again:
        shutil.rmtree(folder, ignore_errors=True)
    places = ("--output", folder / "public", "--state", folder / "state")
    return timed(*SITECOMB, "crawl", origin, *places, "--concurrency", 32, "--json", *options)


def node(script, *arguments):
    """Run a peer, installing it with npm the first time."""
    if not (_PEERS / "node_modules").exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", _PEERS, *_PACKAGES]
        subprocess.run(install, check=True)
    return timed("node", "-e", script, *arguments, NODE_PATH=str(_PEERS / "node_modules"))
