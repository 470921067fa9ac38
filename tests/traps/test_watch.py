"""Simulated nights. Each site is crawled page by page, and in shuffled batches by two workers."""

from datetime import date, timedelta
from functools import partial

import pytest

from crawler.traps.memory import Recent
from crawler.traps.watch import TrapWatch, Visit
from crawler.urls.globs import Glob
from tests.traps import sites
from tests.traps.simulator import ORIGIN, Crawl, Page

TRAPS = {
    # The site, and the requests that it may cost beyond its real pages.
    "month=N": (partial(sites.calendar, "number"), 400),
    "month in the path": (partial(sites.calendar, "path"), 400),
    "year and month": (partial(sites.calendar, "query", years=True), 500),
    "unnamed month": (partial(sites.calendar, "unnamed"), 300),
    "months with a log-in link": (partial(sites.calendar, "packed", echo=True), 800),
    "months and days": (partial(sites.calendar, "path", days=True), 700),
    "days and rare events": (partial(sites.calendar, "query", days=True, every=24), 1200),
    "rare events": (partial(sites.calendar, "number", every=40), 700),
    "months with random posts": (partial(sites.calendar, "number", sidebar=500), 400),
    "date=": (sites.diary, 200),
    "date= with events": (partial(sites.diary, every=30), 900),
    "filters that do nothing": (partial(sites.shop, "query", subsets=False), 400),
    "filters in any order": (partial(sites.shop, "query"), 600),
    "filters with a canonical": (partial(sites.shop, "query", cards=True, canonical=True), 600),
    "filters with product cards": (partial(sites.shop, "sorted", cards=True), 600),
    "repeated parameters": (partial(sites.shop, "multi", cards=True), 600),
    "values with commas": (partial(sites.shop, "commas"), 600),
    "filters in the path": (partial(sites.shop, "path"), 900),
    "sorted path with cards": (partial(sites.shop, "path sorted", cards=True), 900),
    "names and values in the path": (partial(sites.shop, "path pairs"), 900),
    "filters as codes": (partial(sites.shop, "coded", cards=True, root_pages=2), 600),
    "products behind a filter": (partial(sites.shop, "query", root_pages=2, canonical=True), 600),
    "an unnamed page number": (partial(sites.shop, "unnamed", root_pages=2), 1000),
    "empty pages": (sites.endless_lists, 100),
    "the last page again": (partial(sites.endless_lists, repeat_last=True, feed=True), 200),
    "empty pages with random posts": (partial(sites.endless_lists, sidebar=True), 200),
    "many endless lists": (partial(sites.endless_lists, 50, 3), 300),
    "session in the query": (partial(sites.sessions, "/{name}?s={token}"), 400),
    "session in the path": (partial(sites.sessions, "/s/{token}/{name}"), 400),
    "one relative link": (partial(sites.growing, ["more/"]), 40),
    "several relative links": (partial(sites.growing, ["a/", "b/", "c/d.html"]), 60),
    "soft 404": (partial(sites.growing, ["a/", "b/", "c/", "d/"], soft_404=True), 60),
    "the path as text": (partial(sites.growing, ["a/", "b/"], quoted=True), 100),
    "nested log-in": (sites.nested_login, 20),
}
WHOLE = {
    "5,000 pages of links": partial(sites.long_list, "/list?page={}"),
    "posts known from a sitemap": lambda: sites.long_list("/list_3_{}.html", 400).with_sitemap(),
    "a list with random posts": lambda: sites.long_list("/page/{}/", 200, 10, 5).with_sitemap(),
    "tags and two orders": lambda: sites.tags().with_sitemap(),
    "id=N": sites.chain,
    "id=N, mostly deleted": partial(sites.chain, deleted=0.6),
    "phpcms": partial(
        sites.one_script,
        "/index.php?m=content&c=index&a=lists&catid={k}&page={n}",
        "/index.php?m=content&c=index&a=show&catid={k}&id={n}",
    ),
    "WordPress": partial(sites.one_script, "/?cat={k}&paged={n}", "/?p={n}"),
    "one script": partial(sites.one_script, "/i.php?cat={k}&at={n}", "/i.php?cat={k}&id={n}"),
    "numbered hubs": partial(sites.hubs, "{}{}".format),
    "nested hubs": partial(sites.hubs, "{}/{}".format),
    "versioned manuals": sites.manuals,
    "monthly archive": lambda: sites.archive().with_sitemap(),
    "daily archive": partial(sites.archive, daily=True),
    "daily figures": partial(sites.archive, daily=True, index=True, digits=True),
}
WAYS = {"alone": {"batch": 1}, "two workers": {"batch": 200, "workers": 2, "restart_at": 120}}
each_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)


def crawl_of(site, **way):
    return Crawl(site, sitemap=site.sitemap, **way)


@each_way
@pytest.mark.parametrize(("build", "most"), TRAPS.values(), ids=TRAPS)
def test_trap_ends_and_does_not_grow(build, most, way):
    site = build()
    crawl = crawl_of(site, **way)
    first = crawl.night()
    assert first - len(site.pages) <= most
    assert crawl.traps
    crawl.night()
    # A second worker may meet a filter before it has seen the page that offers them all.
    assert first <= crawl.night() <= first * (1 if crawl.workers == 1 else 1.02)
    assert crawl.kept >= site.pages.keys()


@each_way
@pytest.mark.parametrize("build", WHOLE.values(), ids=WHOLE)
def test_real_site_stays_whole(build, way):
    site = build()
    crawl = crawl_of(site, **way)
    for _ in range(2):
        crawl.night()
        assert crawl.kept == site.pages.keys()
    assert not crawl.traps


@pytest.mark.parametrize(
    "address",
    [
        "/part/{}".format,
        lambda n: f"/part/{n * 7919 + 10**12:x}a",
        lambda n: f"/rate/{date(2020, 1, 1) + timedelta(n)}",
    ],
    ids=["number", "token", "date"],
)
def test_listed_pages_may_differ_only_in_digits(address):
    site = sites.figures(address)
    crawl = crawl_of(site)
    crawl.night()
    assert crawl.kept == site.pages.keys()


def test_filters_of_a_forum_cost_no_thread():
    site = sites.forum()
    crawl = crawl_of(site)
    assert crawl.night() < 1.5 * len(site.pages)
    assert crawl.kept >= site.pages.keys()
    assert crawl.traps == {"/forum.php?mod=forumdisplay*"}


def test_every_session_page_is_found():
    site = sites.sessions("/{name}?s={token}", pages=200)
    crawl = crawl_of(site)
    crawl.night()
    assert len({target.partition("?")[0] for target in crawl.kept}) == 201


def test_empty_months_are_left_out():
    site = sites.calendar("number")
    crawl = crawl_of(site)
    crawl.night()
    assert len(crawl.kept - site.pages.keys()) < 10


def test_event_in_a_month_that_was_empty_is_found():
    site = sites.calendar("number")
    crawl = crawl_of(site)
    crawl.night()
    month = f"/calendar?month={sites.NOW + 40}"
    site.pages[month] = site(month)
    site.pages[month].hrefs += site.articles(["/post/fair"])
    crawl.night()
    assert crawl.kept >= {month, "/post/fair"}


def test_list_grows_into_its_empty_pages():
    crawl = crawl_of(sites.endless_lists(pages=20))
    crawl.night()
    crawl.site = grown = sites.endless_lists(pages=40)
    crawl.known |= {ORIGIN + target: None for target in grown.pages if "post" in target}
    crawl.night()
    assert crawl.kept >= grown.pages.keys()


def test_allowed_pattern_is_followed_after_all():
    site = sites.Site(["/plan?n=0"])
    site.pages |= {f"/plan?n={n}": Page("plan", [f"?n={min(n + 1, 499)}"]) for n in range(500)}
    crawl = crawl_of(site)
    assert crawl.night() < 200
    (pattern,) = crawl.traps
    crawl.allowed = Glob(pattern, ORIGIN).matches
    crawl.night()
    assert crawl.kept == site.pages.keys()


def test_ordinary_page_is_not_asked_for_its_links():
    watch = TrapWatch(lambda url: False)
    unknown = [f"{ORIGIN}/news/8.html"]
    visit = Visit(f"{ORIGIN}/news/7.html", 1, 1, ["8.html"], unknown, pytest.fail, False, None)
    assert watch.see(visit) == (None, ())
    assert watch.take_spent() == {}


def test_memory_forgets_the_oldest():
    memory = Recent(10)
    for key in range(100):
        assert memory.swap(key, "first") is None
    assert memory.swap(90, "second") == "first"
    assert [memory.get(key) for key in (79, 90, 99)] == [None, "second", "first"]


@pytest.mark.parametrize(("spelling", "front"), [("query", "/shop"), ("path", "/shop/")])
def test_new_products_in_a_filtered_shop_are_found(spelling, front):
    site = sites.shop(spelling)
    crawl = crawl_of(site, batch=1)
    crawl.night()
    site.pages[front] = site(front)
    site.pages[front].hrefs += site.articles(f"/shop/{name}/" for name in "abcdefgh")
    crawl.night()
    assert crawl.kept >= site.pages.keys()
