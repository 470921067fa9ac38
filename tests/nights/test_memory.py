"""What carries over from run to run: validators, failures, dead links, dates."""

import json
from datetime import UTC, datetime

import pytest

from tests.support.pages import articles, error, file, in_turn, page, prose, redirect, sitemap

MARCH_2024 = "Fri, 01 Mar 2024 02:00:00 GMT"


def stating(**times):
    data = json.dumps({"@type": "Article", **times})
    return f'<script type="application/ld+json">{data}</script>'


@pytest.mark.parametrize(
    ("headers", "asked", "matches"),
    [
        ({"Last-Modified": MARCH_2024}, "If-Modified-Since", MARCH_2024),
        ({"ETag": 'W/"7"'}, "If-None-Match", 'W/"7"'),
        ({"ETag": '"7-gzip"'}, "If-None-Match", '"7"'),
    ],
)
def test_known_page_is_asked_for_conditionally(site, crawl, headers, asked, matches):
    def answer(visit):
        return error(304) if matches in visit.headers.get(asked, "") else page(headers=headers)

    site.routes = {"/": page("/a"), "/a": answer}
    crawl()
    assert crawl(1).unchanged == 1
    assert crawl.listed() == {"/", "/a"}


def test_changed_rules_apply_to_unchanged_pages(site, crawl):
    site.etags = True
    site.routes = {
        "/": page("/a", "/b?x=1", "/c"),
        "/a": page("/a/more"),
        "/c": page(head='<meta name="googlebot" content="noindex">'),
        "/sitemap.xml": sitemap(site.url("/d?x=1")),
        **dict.fromkeys(["/a/more", "/b", "/b?x=1", "/d", "/d?x=1"], page()),
    }
    usual = {"/", "/a", "/a/more", "/b?x=1", "/c", "/d?x=1"}
    without_x = {"rules": [{"match": "*", "drop_params": ["x"]}]}
    for robots, options, expected in (
        ("", {"exclude": "/a"}, usual - {"/a", "/a/more"}),
        ("", {}, usual),
        ("User-agent: Baiduspider\nDisallow: /a$", {}, usual - {"/a"}),
        ("User-agent: *\nDisallow: /b", {}, usual - {"/b?x=1"}),
        ("", {"include": "/a*"}, {"/a", "/a/more"}),
        ("", {"profile": "google"}, usual - {"/c"}),
        ("", without_x, usual - {"/b?x=1", "/d?x=1"} | {"/b", "/d"}),
        ("", {}, usual | {"/b", "/d"}),
    ):
        site.routes["/robots.txt"] = file(robots)
        crawl(1, **options)
        assert crawl.listed() == expected, (robots, options)


def test_failing_page_expires_after_seven_days_and_returns(site, crawl):
    site.routes = articles(30)
    crawl()
    site.routes["/post/0"] = error(403)
    for days, is_listed in ((1, True), (6.9, True), (0.2, False)):
        assert crawl(days).failed == 1
        assert ("/post/0" in crawl.listed()) == is_listed
    assert "dead-links.txt" not in crawl.files()
    site.routes |= dict.fromkeys(["/post/1", "/post/2"], error(403))
    for days in (1, 8):  # Over 5% fail: none expires, and none comes back either.
        crawl(days)
        assert crawl.listed() == set(site.routes) - {"/post/0"}
    site.routes = articles(30)
    crawl(1)
    assert crawl.listed() == set(site.routes)


def test_failure_that_was_not_seen_again_does_not_expire(site, crawl):
    site.routes = articles(30)
    crawl()
    site.routes["/post/29"] = error(403)
    crawl(1)
    site.routes = articles(30)
    assert crawl(8, max_pages=3).removed == 0


def test_dead_links(site, crawl):
    names = ["/404", "/410", "/once", "/403", "/400", "/hidden"]
    site.routes = {"/": page(*names, "/typo"), **dict.fromkeys(names, page())}
    site.routes["/sitemap.xml"] = sitemap(site.url("/announced"))
    crawl()
    assert crawl.lines("dead-links.txt") == ["/announced"]
    assert len(site.visits_to("/announced")) == 2
    site.routes |= {f"/{status}": error(status) for status in (404, 410, 403, 400)}
    site.routes |= {"/": page(), "/once": in_turn(error(404), page())}
    site.routes |= {"/hidden": page(headers={"X-Robots-Tag": "noindex"}), "/sitemap.xml": sitemap()}
    crawl(1)
    assert crawl.lines("dead-links.txt") == ["/404", "/410", "/announced"]
    assert crawl.listed() == {"/", "/once", "/403", "/400"}
    site.routes |= {"/404": error(403), "/410": redirect("/"), "/hidden": error(404)}
    crawl(1)
    assert crawl.lines("dead-links.txt") == ["/404", "/announced", "/hidden"]
    site.routes |= dict.fromkeys(["/404", "/announced", "/hidden"], page())
    crawl(200)
    assert "dead-links.txt" not in crawl.files()


def test_lastmod_from_night_to_night(site, crawl):
    old, new = {"Last-Modified": MARCH_2024}, {"Last-Modified": "Mon, 02 Mar 2026 02:00:00 GMT"}
    stated = stating(dateModified="2025-05-05")
    cases = {
        "/touched": (page(headers=old), page(headers=new), "2024-03-01"),
        "/uploaded": (page(headers=old), page(headers=new, text=prose(1)), "2026-03-02"),
        "/stale-header": (page(headers=old), page(headers=old, text=prose(2)), "2026-03-04"),
        "/stale-date": (page(head=stated), page(head=stated, text=prose(3)), "2026-03-04"),
        "/restated": (page(head=stated), page(head=stating(dateModified="2026-1-2")), "2026-01-02"),
        "/date-dropped": (page(head=stated), page(), "2025-05-05"),
        "/future": (page(), page(head=stating(dateModified="2031-01-01")), None),
        "/price": (page(text="价格 10 元"), page(text="价格 12 元"), "2026-03-04"),
    }
    for night in (0, 1, 1):
        site.routes = {"/": page(*cases)} | {path: case[night] for path, case in cases.items()}
        crawl(3 * night)
    assert crawl.lastmods() == {"/": None} | {path: case[2] for path, case in cases.items()}


@pytest.mark.parametrize(("pages", "expected"), [(18, "2024-03-01"), (19, "2020-02-02")])
def test_rebuilt_site_is_dated_by_publication(site, crawl, pages, expected):
    head = stating(datePublished="2020-02-02")
    site.routes = articles(pages, head=head, headers={"Last-Modified": MARCH_2024})
    crawl()
    assert crawl.lastmods()["/post/0"] == expected


def test_changefreq_needs_evidence(site, crawl):
    def frequencies(days, edition):
        site.routes["/news"] = page(text=prose(edition))
        crawl(days)
        return {path: entry.get("changefreq") for path, entry in crawl.entries().items()}

    ages = {"/daily": "2026-02-28", "/weekly": "2026-02-20", "/monthly": "2026-01-01"}
    ages["/yearly"] = "2020-01-01"
    site.routes = {path: page(head=stating(dateModified=day)) for path, day in ages.items()}
    site.routes["/"] = page(*ages, "/news")
    expected = {"/": None, "/news": None} | {path: path[1:] for path in ages}
    assert frequencies(0, 1) == frequencies(0.1, 2) == expected
    assert frequencies(1, 3) == expected | {"/news": "daily"}


def test_max_pages_never_removes_and_comes_round(site, crawl):
    site.routes = articles(30)
    assert crawl(max_pages=8).stopped == "max_pages"
    assert sum(target in site.routes for target in site.targets) == len(crawl.listed()) == 8
    site.routes["/"] = page()  # What was found is kept, though its links are gone.
    for expected in (15, 22, 29, 31):
        assert crawl(1, max_pages=8).listed == expected
    asked = set()
    for _ in range(5):
        assert crawl(1, max_pages=8).listed == 31
        asked.update(site.targets)
    assert asked >= set(site.routes)


def test_max_time_is_continued_past_quick_runs(site, crawl):
    site.routes = articles(60, delay=0.05)
    while (summary := crawl(1, max_time=0.4, concurrency=4)).stopped:
        assert summary.stopped == "max_time"
        assert summary.waiting
        crawl(quick=True)
    assert summary.resumed
    assert crawl.listed() == set(site.routes)
    assert len(site.visits) < 60
    assert not crawl(1).resumed


def test_a_run_that_is_out_of_time_at_once_still_gets_further(site, crawl):
    site.routes = articles(400, delay=0.05)
    assert crawl(max_time=0.001).stopped == "max_time"
    first = crawl.listed()
    crawl(1, max_time=0.001)
    assert first < crawl.listed()


@pytest.mark.parametrize("quick", [False, True])
def test_state_does_not_grow_with_churning_links(site, crawl, quick):
    def home(_visit):
        day = datetime.now(UTC).toordinal()
        return page(*(f"/{kind}/{day}" for kind in ("typo", "go", "logout?t=", "image")), "/a")

    site.routes = {"/": home, "/a": page()}
    answers = {"go": redirect("/a"), "image": file(b"GIF89a", "image/gif")}
    site.fallback = lambda visit: answers.get(visit.target.split("/")[1], error(404))
    sizes = []
    for _ in range(13):
        crawl(30, quick=quick)
        with crawl.store() as db:
            tables = db.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
            sizes.append({name: db.value(f"SELECT count(*) FROM {name}") for name in tables})
            del sizes[-1]["runs"]
    assert not [name for name, size in sizes[-1].items() if size > max(s[name] for s in sizes[:5])]
