"""The site's own sitemaps and feeds. The first night is 2026-03-01."""

import time
from datetime import datetime

import pytest

from crawler.clock import BEIJING
from tests.support.pages import file, page

PATHS = [f"/a/{n}" for n in range(10)]
DAYS = {path: f"2023-05-{n + 1:02}" for n, path in enumerate(PATHS)}


def urlset(site, lastmods, root="urlset", entry="url"):
    rows = (
        f"<{entry}><loc>{site.url(path)}</loc><lastmod>{lastmod}</lastmod></{entry}>"
        for path, lastmod in lastmods.items()
    )
    return file(f"<{root}>{''.join(rows)}</{root}>", "text/xml")


def index(site, lastmods):
    return urlset(site, lastmods, "sitemapindex", "sitemap")


def rss(site, dates):
    rows = (
        f"<item><link>{site.url(path)}</link><pubDate>{date}</pubDate></item>"
        for path, date in dates.items()
    )
    return file(f"<rss><channel>{''.join(rows)}</channel></rss>", "application/rss+xml")


def asked(site, *endings):
    return [target for target in site.targets if target.endswith(endings)]


@pytest.fixture(autouse=True)
def _pages(site):
    site.routes = {"/": page(), **dict.fromkeys([*PATHS, "/new"], page())}


def test_a_sitemap_dates_the_pages_that_give_no_date(site, crawl):
    site.routes["/a/0"] = page(head='<meta name="pubdate" content="2020-02-02">')
    site.routes["/sitemap.xml"] = urlset(site, DAYS | {"/a/1": "2031-01-01"})
    crawl()
    expected = DAYS | {"/": None, "/a/0": "2020-02-02", "/a/1": None}
    assert crawl.lastmods() == expected
    site.routes["/sitemap.xml"] = urlset(site, DAYS | {"/a/2": "2026-01-01"})
    crawl(1)
    assert crawl.lastmods() == expected | {"/a/1": DAYS["/a/1"]}


@pytest.mark.parametrize(
    ("spelling", "count"), [("%Y-%m-%d", 4), ("%Y-%m-%dT%H:%M:%S", 1), ("2025-01-01T09:00:%S", 6)]
)
def test_the_time_of_writing_the_sitemap_is_no_date(site, crawl, spelling, count):
    stamp = datetime.fromtimestamp(time.time(), BEIJING).strftime(spelling)
    site.routes["/sitemap.xml"] = urlset(site, DAYS | dict.fromkeys(PATHS[:count], stamp))
    crawl()
    assert crawl.lastmods() == DAYS | dict.fromkeys(["/", *PATHS[:count]])


@pytest.mark.parametrize("address", ["/rss.xml", "/?feed=rss2"])
def test_a_feed_gives_pages_and_dates_but_no_dead_links(site, crawl, address):
    if "?" in address:
        link = f'<link rel="alternate" type="application/rss+xml" href="{address}">'
        site.routes["/"] = page(head=link)
    date = "Mon, 01 May 2023 20:00:00 GMT"
    site.routes[address] = rss(site, {"/a/0": date, "/a/1#comment-7": date, "/gone": ""})
    crawl()
    assert crawl.lastmods() == {"/": None, "/a/0": "2023-05-02", "/a/1": None}
    assert "dead-links.txt" not in crawl.files()
    site.routes[address] = rss(site, {"/new": ""})
    crawl(0.1, quick=True)
    assert crawl.lastmods() == {"/": None, "/a/0": "2023-05-02", "/a/1": None, "/new": None}


def test_feeds_are_guessed_once_a_week_and_nothing_in_a_quick_run(site, crawl):
    for days, quick, is_guessed in ((0, False, True), (1, False, False), (7, False, True)):
        crawl(days, quick=quick)
        assert bool(asked(site, "/rss.xml")) == is_guessed
    crawl(8, quick=True)
    assert not asked(site, ".xml", "/feed")


def test_a_quick_run_reads_only_the_parts_whose_lastmod_moved(site, crawl):
    parts = {f"/part-{n}.xml": "2025-01-01" for n in range(10)}
    site.routes |= {part: urlset(site, {path: ""}) for part, path in zip(parts, PATHS, strict=True)}
    site.routes["/sitemap.xml"] = index(site, parts)
    crawl()
    site.routes["/part-4.xml"] = urlset(site, {"/a/4": "", "/new": ""})
    site.routes["/sitemap.xml"] = index(site, parts | {"/part-4.xml": "2026-03-01T08:00"})
    for expected in (["/sitemap.xml", "/part-4.xml"], ["/sitemap.xml"]):
        crawl(0.1, quick=True)
        assert asked(site, ".xml") == expected
        assert crawl.listed() == {"/", "/new", *PATHS}


def test_a_quick_run_reads_the_ends_of_undated_parts(site, crawl):
    parts = {f"/part-{n + 1}.xml": "" for n in range(10)}
    site.routes |= {part: urlset(site, {path: ""}) for part, path in zip(parts, PATHS, strict=True)}
    site.routes["/sitemap.xml"] = index(site, parts)
    crawl()
    site.routes["/part-10.xml"] = urlset(site, {"/a/9": "", "/new": ""})
    crawl(0.1, quick=True)
    assert asked(site, ".xml") == ["/sitemap.xml", "/part-10.xml", "/part-1.xml"]
    assert "/new" in crawl.listed()
