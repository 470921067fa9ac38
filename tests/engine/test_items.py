"""Feeds, a user's pipelines and extensions, and the stats."""

import csv
import re
import sys
from pathlib import Path

import pytest

from crawler import api
from crawler.reasons import Reason
from tests.support.pages import articles, error, in_turn, page, redirect

DOCS = Path(__file__).parents[2] / "docs" / "scrapy.md"
DROPS_DRAFTS = """
import asyncio
from scrapy.exceptions import DropItem

class Drafts:
    async def process_item(self, item):
        await asyncio.sleep(0)
        if "草稿" in item["title"]:
            raise DropItem("a draft")
        return {"address": item["url"]}

ITEM_PIPELINES = {Drafts: 50}
CONCURRENT_ITEMS = 3
"""


def test_a_feed_has_one_item_a_page_also_after_a_304(scrapy, sitecomb, site, read_feed):
    site.etags = True
    site.routes = {
        "/": page("/flaky", "/old", "/gone", "/hidden", "/denied", title="首页"),
        "/flaky": in_turn(error(503), page(title="Second try")),
        "/old": redirect("/"),
        "/hidden": page(head='<meta name="robots" content="noindex">'),
        "/denied": error(403),
    }
    assert "Warning" not in scrapy("-o", "first.jsonl").text
    items = read_feed(sitecomb.folder / "first.jsonl")
    statuses = {"/": 200, "/flaky": 200, "/old": 301, "/gone": 404, "/hidden": 200, "/denied": 403}
    assert {path: item["status"] for path, item in items.items()} == statuses
    assert (items["/"]["title"], items["/flaky"]["title"]) == ("首页", "Second try")
    assert items["/old"]["redirect"] == site.url("/")
    assert [path for path, item in items.items() if item["noindex"]] == ["/hidden"]
    scrapy("-o", "second.jsonl")
    assert site.visits_to("/flaky")[0].status == 304
    assert read_feed(sitecomb.folder / "second.jsonl") == items


def test_workers_lose_no_item_and_open_no_feed(
    scrapy, sitecomb, site, read_feed, slow_until_two_log
):
    site.routes = articles(300)
    (sitecomb.folder / "mine.py").write_text(
        "from crawler.settings import *\n"
        "FEEDS = {'items.jsonl': {'format': 'jsonl', 'mode': 'create'}}"
    )
    processes = slow_until_two_log(log := sitecomb.folder / "log")
    logging = ("-LDEBUG", "-sLOG_FILE=log", "-sLOG_FORMAT=%(process)d %(name)s %(message)s")
    scrapy("-aworkers=2", *logging, module="mine")
    assert len(processes) == 2
    assert read_feed(sitecomb.folder / "items.jsonl").keys() == site.routes.keys()
    assert "'downloader/response_status_count/200': 301," in log.read_text(encoding="utf-8")


def test_the_example_in_the_docs(scrapy, sitecomb, site, read_feed):
    text = DOCS.read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]
    (sitecomb.folder / "mine.py").write_text(source, encoding="utf-8")
    site.routes = {"/": page("/a", "/b", "/gone"), "/a": page(title="Draft: tea"), "/b": page()}
    scrapy("-o", "items.jsonl", module="mine")
    assert sitecomb.listed() == {"/", "/b"}
    assert read_feed(sitecomb.folder / "items.jsonl").keys() == {"/", "/b", "/gone"}
    sitecomb.env["SITECOMB_SCRAPY_SETTINGS"] = "mine"
    assert sitecomb.crawl("--json").json["left_out"]["dropped"] == 1


def test_a_drop_lasts_as_long_as_the_pipeline(crawl, site, customise, monkeypatch):
    site.etags = True
    site.routes = {"/": page("/draft"), "/draft": page("/behind", title="草稿"), "/behind": page()}
    assert crawl().listed == 3
    customise(DROPS_DRAFTS)
    for options in ({}, {}, {"quick": True}):
        summary = crawl(days_later=1, accept_changes=True, **options)
        assert {visit.status for visit in site.visits_to("/draft")} <= {304}
        assert (crawl.listed(), summary.left_out) == ({"/", "/behind"}, {"dropped": 1})
    assert api.why(site.url("/draft"), state=crawl.state).reason == "dropped"
    monkeypatch.delenv("SITECOMB_SCRAPY_SETTINGS")
    crawl(days_later=1)
    assert crawl.listed() == site.routes.keys()


def test_a_dropped_page_does_not_stand_for_its_copy(crawl, site, customise):
    site.routes = {"/": page("/a", "/copy")} | dict.fromkeys(
        ["/a", "/copy"], page(text="Same. " * 50)
    )
    customise(DROPS_DRAFTS.replace('"草稿" in item["title"]', 'item["url"].endswith("/a")'))
    crawl()
    assert crawl.listed() == {"/", "/copy"}


@pytest.mark.parametrize(
    "method",
    ["def open_spider(self)", "def process_item(self, item)", "async def process_item(self, item)"],
)
def test_a_pipeline_that_raises_fails_the_run_and_loses_nothing(crawl, site, customise, method):
    site.routes = articles(3)
    name = customise(f"class Broken:\n    {method}: 1 / 0\nITEM_PIPELINES = {{Broken: 1}}")
    with pytest.raises(api.SitecombError, match=rf"ZeroDivisionError.*{name}\.py, line 2"):
        crawl()
    assert not crawl.files()
    customise("")
    assert crawl().listed == 4


def test_a_pipeline_that_cannot_close_is_an_error(crawl, site, customise):
    site.routes = articles(1)
    customise("class Broken:\n    def close_spider(self): 1 / 0\nITEM_PIPELINES = {Broken: 1}")
    with pytest.raises(api.SitecombError, match="close_spider: ZeroDivisionError"):
        crawl()


@pytest.mark.parametrize(
    ("feed", "code"),
    [
        ("'file/below': {'format': 'jsonl'}", 1),
        ("'file': {'format': 'jsonl', 'mode': 'create'}", 1),
        ("'items': {'format': 'unknown'}", 2),
        ("'%(unknown)s': {'format': 'jsonl'}", 2),
    ],
)
def test_a_feed_that_cannot_be_written_is_an_error(crawl, site, customise, monkeypatch, feed, code):
    site.routes = articles(1)
    monkeypatch.chdir(crawl.folder)
    Path("file").touch()
    customise(f"FEEDS = {{{feed}}}")
    with pytest.raises(api.SitecombError, match="feed") as raised:
        crawl()
    assert raised.value.exit_code == code


def test_a_title_is_no_formula_in_a_csv_feed(crawl, site, customise):
    site.routes = {"/": page(title="=1+1")}
    file = crawl.folder / "items.csv"
    customise(f"FEEDS = {{{file.as_uri()!r}: {{'format': 'csv'}}}}")
    crawl()
    (row,) = csv.DictReader(file.read_text(encoding="utf-8").splitlines())
    assert (row["title"], row["status"]) == ("'=1+1", "200")


def test_an_extension_sees_the_stats(crawl, site, customise):
    site.etags = True
    site.routes = {"/": page("/a", "/draft", "/gone"), "/a": page(), "/draft": page(title="草稿")}
    crawl()
    extension = """
from scrapy import signals
seen = {}

class Watcher:
    @classmethod
    def from_crawler(cls, crawler):
        watcher = cls()
        watcher.stats = crawler.stats
        crawler.signals.connect(watcher.closed, signals.spider_closed)
        return watcher

    def closed(self):
        seen.update(self.stats.get_stats())

EXTENSIONS = {Watcher: 1}
"""
    name = customise(DROPS_DRAFTS.replace('item["title"]', 'str(item["title"])') + extension)
    crawl(accept_changes=True)
    stats = sys.modules[name].seen
    expected = {
        "finish_reason": "finished",
        "item_scraped_count": 3,
        "item_dropped_count": 1,
        "downloader/request_count": 4,
        "response_received_count": 4,
        "downloader/response_status_count/304": 3,
        "downloader/response_status_count/404": 1,
        "sitecomb/listed": 2,
    } | {f"sitecomb/left_out/{each}": int(each in ("dropped", "not_found")) for each in Reason}
    assert {name: stats.get(name) for name in expected} == expected
    assert "downloader/response_status_count/200" not in stats


def test_a_plain_run_makes_no_items(crawl, site, monkeypatch):
    monkeypatch.delattr("crawler.store.items.requested_pages")
    monkeypatch.delattr("crawler.store.items.results_of_run")
    site.routes = articles(1)
    assert crawl().listed == 2
