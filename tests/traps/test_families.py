"""Endless sites end and list no junk, and real sites that look like them stay whole."""

from datetime import date, timedelta
from functools import partial

import pytest

from tests.traps import sites

# The cost of combined filters varies with the order of the answers, between 400 and 900.
COMBINED = 1400
TRAPS = {
    # The site, then the requests and the listed URLs that it may cost beyond its real pages.
    "month=N": (partial(sites.calendar, "number"), 200, 1),
    "year and month": (partial(sites.calendar, "query", years=True), 200, 1),
    "months with a log-in link": (partial(sites.calendar, "packed", echo=True), 500, 1),
    "months and days": (partial(sites.calendar, "path", days=True), 400, 1),
    "rare events": (partial(sites.calendar, "number", every=40), 700, 8),
    "months with random posts": (partial(sites.calendar, "unnamed", sidebar=300), 300, 1),
    "lunar months": (sites.lunar_calendar, 200, 1),
    "date= with events": (partial(sites.diary, every=30), 1000, 13),
    "filters that do nothing": (partial(sites.shop, "query", subsets=False), COMBINED, 13),
    "filters with noindex": (partial(sites.shop, "query", cards=True, noindex=True), COMBINED, 1),
    "filters with product cards": (partial(sites.shop, "sorted", cards=True), COMBINED, 13),
    "repeated parameters": (partial(sites.shop, "multi", cards=True), COMBINED, 13),
    "filters in the path": (partial(sites.shop, "path sorted", cards=True), COMBINED, 13),
    "filters as codes": (partial(sites.shop, "coded", cards=True, root_pages=2), COMBINED, 70),
    "products behind a filter": (partial(sites.shop, "query", root_pages=2), COMBINED, 90),
    "filters with pages": (partial(sites.paged_filters, canonical=False), COMBINED, 30),
    "filters with a canonical": (partial(sites.paged_filters, canonical=True), COMBINED, 1),
    "combined words": (partial(sites.selections, snippets=False), 700, 30),
    "snippets": (partial(sites.selections, snippets=True), 700, 30),
    "empty pages": (sites.endless_lists, 200, 0),
    "the last page again": (partial(sites.endless_lists, repeat_last=True, feed=True), 400, 0),
    "empty pages with random posts": (partial(sites.endless_lists, sidebar=True), 200, 0),
    "many endless lists": (partial(sites.endless_lists, 20, 3), 300, 0),
    "relative links": (partial(sites.growing, ["a/", "b/", "c/d.html"]), 150, 2),
    "the path as text": (partial(sites.growing, ["a/", "b/"], quoted=True), 700, 2),
    "nested log-in": (sites.nested_login, 200, 1),
    "counted pages": (sites.counted_pages, 200, 4),
    "related searches": (sites.related_searches, 300, 1),
    "new text at every request": (sites.generator, 400, 0),
    "a forum's sorted boards": (sites.forum, COMBINED, 0),
}
WHOLE = {
    "pages of one link": partial(sites.long_list, "/list?page={}"),
    "posts known from a sitemap": lambda: sites.long_list("/list_3_{}.html", 200).with_sitemap(),
    "a list with random posts": lambda: sites.long_list("/page/{}/", 40, 20, 3).with_sitemap(),
    "id=N": sites.chain,
    "one script": partial(sites.one_script, "/i.php?cat={k}&at={n}", "/i.php?cat={k}&id={n}"),
    "numbered hubs": partial(sites.hubs, "{}{}".format),
    "nested hubs": partial(sites.hubs, "{}/{}".format),
    "versioned manuals": sites.manuals,
    "monthly archive": lambda: sites.archive().with_sitemap(),
    "daily figures": partial(sites.archive, daily=True, index=True, digits=True),
    "figures by date": partial(sites.figures, lambda n: f"/rate/{date(2020, 1, 1) + timedelta(n)}"),
}


@pytest.mark.parametrize(("build", "requests", "junk"), TRAPS.values(), ids=TRAPS)
def test_a_trap_ends_and_does_not_grow(site, crawl, build, requests, junk):
    (kind := build()).serve(site)
    summary = crawl(max_pages=4000)
    listed, first = crawl.listed(), len(site.visits)
    assert not kind.pages.keys() - listed
    assert first - len(kind.pages) <= requests
    assert len(listed - kind.pages.keys()) <= junk, sorted(listed - kind.pages.keys())[:20]
    assert not summary.stopped

    crawl(1, max_pages=4000)
    assert len(site.visits) <= first + requests // 6  # What was learned may respell some links.
    assert crawl.listed() == listed


@pytest.mark.parametrize("spelling", ["sorted", "multi"])
def test_a_new_link_into_a_known_trap_does_not_wake_it(site, crawl, spelling):
    (kind := sites.shop(spelling, cards=True)).serve(site)
    crawl()
    first = len(site.visits)
    with crawl.store() as db:
        untried = db.column("SELECT url FROM pages WHERE skipped IS NOT NULL ORDER BY id DESC")
    kind.pages["/news"] = sites.Page(sites.own_text("/news"), untried[:8])
    kind.pages["/"].hrefs.append("/news")
    crawl(1, max_pages=4000)
    assert "/news" in crawl.listed()
    assert len(site.visits) < first + 700


@pytest.mark.parametrize("build", WHOLE.values(), ids=WHOLE)
def test_a_real_site_stays_whole(site, crawl, build):
    (kind := build()).serve(site)
    assert not crawl().traps
    assert crawl.listed() == kind.pages.keys()


def test_deleted_ids_do_not_end_a_chain(site, crawl):
    (kind := sites.chain(deleted=0.6)).serve(site)
    crawl()
    assert crawl.listed() >= {path for path, page in kind.pages.items() if page.text != "deleted"}


@pytest.mark.parametrize("template", ["/{name}?s={token}", "/s/{token}/{name}"])
def test_a_new_token_in_every_link_lists_each_page_once(site, crawl, template):
    sites.sessions(template).serve(site)
    crawl(max_pages=4000)
    assert len(crawl.listed()) == 41
    assert len(site.visits) < 900


def test_any_number_of_workers_lists_the_same(site, sitecomb):
    sites.calendar("query", years=True, every=24).serve(site)
    sitecomb.crawl("--workers", 1)
    alone = sitecomb.listed()
    sitecomb.state, sitecomb.output = sitecomb.folder / "state 2", sitecomb.folder / "www 2"
    sitecomb.crawl("--workers", 3)
    assert sitecomb.listed() == alone
