"""Finding, starting and losing the browser."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from crawler.api import crawl
from crawler.config import rendering
from crawler.config.options import parse_options
from crawler.errors import UsageError
from crawler.urls.origins import AllowedOrigins
from tests.support.pages import articles, file, in_turn, page

PROJECT = Path(__file__).resolve().parents[2]
DRAWS_A_LINK = "<script>document.body.innerHTML += '<a href=/drawn>x</a>'</script>"


@pytest.fixture
def watched_browser(chromium, tmp_path):
    """A launcher that writes down the process id and the arguments of each start."""
    launcher = tmp_path / "browser"
    launcher.write_text(f'#!/bin/sh\necho $$ "$@" >> {tmp_path}/starts\nexec {chromium} "$@"\n')
    launcher.chmod(0o755)
    return launcher, lambda: [
        line.split() for line in (tmp_path / "starts").read_text().splitlines()
    ]


@pytest.mark.parametrize(
    ("typed", "origin", "allowed"),
    [
        ("cdn.example.com", "http://cdn.example.com", True),
        ("CDN.example.com/js/app.js", "https://cdn.example.com", True),
        ("cdn.example.com", "https://cdn.example.com:8443", False),
        ("cdn.example.com", "https://cdn.example.com.evil.test", False),
        ("https://api.example.com:8443", "https://api.example.com:8443", True),
        ("https://api.example.com", "http://api.example.com", False),
        ("*.example.com", "https://a.b.example.com", True),
        ("https://*.example.com", "https://badexample.com", False),
    ],
)
def test_allowed_origins(typed, origin, allowed):
    assert (origin in AllowedOrigins([typed])) is allowed


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ((), "apt install chromium"),
        (("--browser", "nowhere"), "apt install chromium"),
        (("--render-allow", "a.test,b.test"), "one host"),
    ],
)
def test_what_is_missing_is_named_before_any_request(chromium, site, sitecomb, options, advice):
    sitecomb.env["PATH"] = str(sitecomb.folder)

    assert advice in sitecomb.crawl("--render", *options, code=2).stderr
    assert not site.visits


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)

    with pytest.raises(UsageError, match=r"pip install '\.\[render\]'"):
        rendering.check_rendering(parse_options({"site": "example.test", "render": True}))


def test_a_program_that_is_no_browser(chromium, site, sitecomb):
    site.routes["/"] = page()

    assert (
        "did not start"
        in sitecomb.crawl("--render", "--browser", shutil.which("false"), code=1).stderr
    )


def test_a_killed_browser_is_replaced(watched_browser, site, sitecomb):
    launcher, starts = watched_browser

    def kill_the_first(_visit):
        os.killpg(int(starts()[0][0]), signal.SIGKILL)
        return file("")

    site.routes = articles(3, body="<script>fetch('/data')</script>")
    site.routes["/data"] = in_turn(kill_the_first, file(""))

    sitecomb.crawl("--render", "--browser", launcher)

    assert sitecomb.listed() == set(articles(3))
    first, _second = starts()
    assert ("--no-sandbox" in first) is (os.geteuid() == 0)
    assert not [flag for flag in first if flag.startswith("--remote-debugging-port")]


def test_ctrl_c_leaves_no_browser_behind(watched_browser, site, sitecomb):
    launcher, starts = watched_browser
    site.routes["/"] = page(body="<script>fetch('/slow')</script>")
    site.routes["/slow"] = lambda _visit: os.killpg(process.pid, signal.SIGINT) or page(delay=60)

    process = sitecomb.start_crawl("--render", "--browser", launcher)
    sitecomb.finish(process, code=130)

    with pytest.raises(ProcessLookupError):
        os.kill(int(starts()[0][0]), 0)


def test_one_process_renders_twice_and_so_does_scrapy(chromium, site, tmp_path):
    site.routes = {"/": page(body=DRAWS_A_LINK), "/drawn": page()}
    values = {"site": site.origin, "render": "true", "output": tmp_path / "www"}

    assert [crawl(parse_options(values)).listed for _ in range(2)] == [2, 2]

    values |= {"output": tmp_path / "scrapy", "state": tmp_path / "state"}
    arguments = [f"-a{name}={value}" for name, value in values.items()]
    command = [sys.executable, "-m", "scrapy", "crawl", "sitemap", *arguments]
    subprocess.run(command, cwd=PROJECT, check=True, capture_output=True)
    assert site.url("/drawn") in (tmp_path / "scrapy/sitemap.xml").read_text()


def test_a_plain_crawl_does_not_import_playwright(site, sitecomb):
    site.routes["/"] = page()
    sitecomb.env["PYTHONPROFILEIMPORTTIME"] = "1"

    imports = sitecomb.crawl().stderr

    assert "pycurl" in imports
    assert "playwright" not in imports
