"""The crawl as a process: exit codes, signals, sockets, and errors of its own."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from crawler.crawl import conclude
from crawler.pipelines.dedupe import DedupePipeline
from crawler.spiders.sitemap import SitemapSpider
from tests.support.pages import articles, error, page

PROJECT = Path(__file__).resolve().parents[2]


def test_bad_input_gets_one_line_and_keeps_the_files(sitecomb, site, dead_origin):
    site.routes = articles(1)
    sitecomb.crawl()
    files, blocked = sitecomb.files(), sitecomb.folder / "file" / "below"
    blocked.parent.touch()
    for arguments, address, code, words in (
        ((), "exa mple,com", 2, "not a domain"),
        ((), "https://mistyped.test", 1, "proxy"),
        ((), dead_origin, 1, "Cannot connect"),
        (("--concurrency", "0"), None, 2, "--concurrency"),
        (("--output", blocked), None, 1, "--output"),
        (("--state", blocked), None, 1, "--state"),
        (("--state", sitecomb.output / "state"), None, 2, "--state"),
    ):
        said = sitecomb.crawl(*arguments, site=address, code=code).text
        (line,) = (line for line in said.splitlines() if " queued, " not in line)
        assert words in line
        assert sitecomb.files() == files


def test_scrapy_crawl_locks_guards_and_publishes(sitecomb, site):
    def scrapy():
        values = {"site": site.origin, "output": sitecomb.output, "state": sitecomb.state}
        arguments = [f"-a{name}={value}" for name, value in values.items()]
        command = [sys.executable, "-m", "scrapy", "crawl", "sitemap", *arguments]
        return subprocess.run(command, cwd=PROJECT, capture_output=True, check=False).returncode

    site.routes = articles(12)
    assert scrapy() == 0
    site.routes = {"/": page()}
    assert scrapy() == 3
    assert len(sitecomb.listed()) == 13
    site.routes["/robots.txt"] = page(delay=60)
    sitecomb.start_crawl()
    site.wait_for_visits(1)
    assert scrapy() == 4


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_at_each_phase(site, crawl, monkeypatch, number):
    def interrupting(*_arguments, **_keywords):
        os.kill(os.getpid(), number)
        return page(delay=60)

    good = articles(20) | {"/robots.txt": error(404)}
    for phase in ("/robots.txt", "/", "/sitemap.xml", "/post/10", "Graph", "publish_listings"):
        site.routes = good | {phase: interrupting}
        with monkeypatch.context() as patch:
            if hasattr(conclude, phase):
                patch.setattr(conclude, phase, interrupting)
            with pytest.raises(KeyboardInterrupt):
                crawl()
        assert not crawl.files()
    site.routes = good
    summary = crawl()
    assert (summary.resumed, summary.added, summary.requests) == (True, 21, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_port_is_opened_and_sigterm_is_exit_130(sitecomb, site):
    site.routes = articles(3, delay=60)
    process = sitecomb.start_crawl()
    while "/post/0" not in site.targets:
        site.wait_for_visits(len(site.visits) + 1)
    own = set()
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            own.add(str(descriptor.readlink()))
    tables = (Path(f"/proc/{process.pid}/net", name) for name in ("tcp", "tcp6"))
    rows = [
        line.split() for file in tables if file.exists() for line in file.read_text().split("\n")
    ]
    states = {row[3] for row in rows if row and f"socket:[{row[9]}]" in own}
    assert states
    assert "0A" not in states  # LISTEN
    process.terminate()
    sitecomb.finish(process, code=130)


def test_pipeline_error_fails_the_run_and_loses_no_page(site, crawl, monkeypatch):
    site.routes = articles(5)
    with monkeypatch.context() as patch:
        patch.setattr(DedupePipeline, "process_item", lambda _self, item: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            crawl()
    assert not crawl.files()
    assert crawl().listed == 6


def test_responses_do_not_pile_up_behind_a_slow_pipeline(site, crawl, monkeypatch):
    parse, saved, unsaved = SitemapSpider.parse, [], []

    async def slowly(spider, response):
        # It awaits, because a pipeline that blocks the loop would hold up the requests too.
        await asyncio.sleep(0.2)
        unsaved.append(sum("/post/" in target for target in site.targets) - len(saved))
        saved.extend(url for url in response.responses if "/post/" in url)
        for request in parse(spider, response):
            yield request

    monkeypatch.setattr(SitemapSpider, "parse", slowly)
    site.routes = articles(60)
    assert crawl(concurrency=4).listed == 61
    assert 4 <= max(unsaved) <= 8
