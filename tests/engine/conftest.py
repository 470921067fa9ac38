import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.command import Outcome

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture
def scrapy(sitecomb):
    """Runs `scrapy crawl sitemap` in the folder of `sitecomb`, where `mine.py` can be imported."""

    def run(*arguments, code=0, module="crawler.settings"):
        sitecomb.site.visits.clear()
        places = {"site": sitecomb.site.origin, "output": sitecomb.output, "state": sitecomb.state}
        command = [sys.executable, "-m", "scrapy", "crawl", "sitemap", *arguments]
        done = subprocess.run(
            command + [f"-a{name}={value}" for name, value in places.items()],
            cwd=sitecomb.folder,
            env=os.environ | {"PYTHONPATH": str(PROJECT), "SCRAPY_SETTINGS_MODULE": module},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        outcome = Outcome(done.returncode, done.stdout, done.stderr)
        assert outcome.code == code, outcome.text
        return outcome

    return run


@pytest.fixture
def customise(tmp_path, monkeypatch):
    """Gives crawls in this process a settings module with this source."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write(source):
        names.append(f"mine_{len(names)}")
        (tmp_path / f"{names[-1]}.py").write_text(source, encoding="utf-8")
        sys.path_importer_cache.pop(str(tmp_path), None)
        monkeypatch.setenv("SITECOMB_SCRAPY_SETTINGS", names[-1])
        return names[-1]

    yield write
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def read_feed(site):
    def read(file):
        items = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        by_path = {item["url"].removeprefix(site.origin): item for item in items}
        assert len(by_path) == len(items), "A page has two items."
        return by_path

    return read


@pytest.fixture
def slow_until_two_log(site):
    """Slows the site down until `log` shows requests by two processes, whose ids it then holds."""

    def watch(log):
        processes = set()

        def slowed(answer):
            def in_time(_visit):
                if len(processes) < 2:
                    time.sleep(1)
                    text = log.read_text(encoding="utf-8", errors="replace")
                    processes.update(re.findall(r"(\d+) \S+ GET \S+/post/", text))
                return answer

            return in_time

        site.routes = {path: slowed(answer) for path, answer in site.routes.items()}
        return processes

    return watch
