from crawler.hashing import url_key
from crawler.logs import overview
from crawler.logs.wording import overview_lines, status_lines, url_lines
from tests.support.pages import file, redirect

HOUR = 3600


def test_fetched_errors_and_the_last_answer(logs):
    seen = logs.read(
        logs.line("/a/0.html", 301),
        logs.line("/a/0.html"),
        logs.line("/a/1.html", 304, ago=HOUR),
        logs.line("/a/1.html", 503),
        logs.line("/a/2.html", 403),
        logs.line("/a/3.html", agent=logs.google),
        *(logs.line("/gone", 404, ago=n) for n in range(3)),
    )
    assert (seen.visits, seen.errors, seen.fetched, seen.never_fetched) == (8, 5, 2, 4)
    errors = [(each.status, each.listed) for each in seen.error_urls]
    assert errors == [(503, True), (403, True), (404, False)]
    assert logs.of("/a/0.html").last_status == 200
    assert url_lines([logs.of("/a/1.html")], "UTC")[0] == (
        "Baiduspider came 2 times, last at 2026-03-01 03:59 UTC, and got 503. "
        "It last fetched the page at 2026-03-01 03:00 UTC."
    )
    for lines in (overview_lines, status_lines):
        text = "\n".join(lines(logs.overview, "UTC"))
        assert "2 of 6 listed URLs (33%)" in text and "Googlebot fetched 1" in text
        assert "not indexed" in text and "bingbot" not in text
    with logs.nightly.store() as db:
        assert overview.saved(db) == logs.overview


def test_what_came_of_the_pushes(logs):
    with logs.nightly.store() as db:
        db.execute_many(
            "INSERT INTO pushes (engine, key, state, run, pushed_at) VALUES ('baidu', ?, ?, 1, ?)",
            [
                (url_key(f"{logs.origin}/a/{n}.html"), state, logs.now - 10 * HOUR)
                for n, state in enumerate(["accepted"] * 4 + ["rejected"])
            ],
        )
    pushes = logs.read(
        logs.line("/a/0.html", ago=20 * HOUR),
        logs.line("/a/1.html", ago=7 * HOUR),
        logs.line("/a/2.html", 500, ago=5 * HOUR),
    ).pushes
    assert (pushes.pushed, pushes.visited_after, pushes.median_wait) == (4, 2, 3 * HOUR)
    assert sorted(pushes.never_fetched_urls) == [f"{logs.origin}/a/{n}.html" for n in (2, 3)]
    with logs.nightly.store() as db:
        assert overview.saved(db).engines["baidu"].pushes == pushes


def test_the_sitemap(logs):
    assert logs.read(logs.line("/")).sitemap == "unvisited"
    assert logs.read(logs.line("/sitemap.xml", 403, ago=9)).sitemap == "failed"
    seen = logs.read(logs.line("/sitemap.xml", ago=5))
    assert (seen.sitemap, seen.sitemap_at, seen.wasted) == ("fetched", logs.now - 5, 0)
    logs.crawl(public_url="http://files.test/")
    assert logs.read().sitemap == "elsewhere"


def test_a_file_of_pairs_is_not_the_sitemap(logs):
    logs.nightly.site.routes[logs.origin + "/a/0.html"] = redirect("/a/1.html")
    logs.crawl()
    assert "url-changes.txt" in logs.nightly.files()
    assert logs.read(logs.line("/url-changes.txt")).sitemap == "unvisited"


def test_a_site_in_a_folder_with_its_sitemap_outside(uncrawled):
    logs, site = uncrawled, uncrawled.origin + "/blog/"
    logs.serve("/blog/")
    logs.crawl(site=site, public_url=logs.origin + "/maps/")
    seen = logs.read(*map(logs.line, ["/blog/", "/shop/", "/maps/sitemap.xml"]), site=site)
    assert (seen.visits, seen.sitemap, logs.reading.other_sites) == (2, "fetched", 1)


def test_a_robots_line_blocks_only_waste(uncrawled):
    logs = uncrawled
    logs.serve("/a/1.html", "/tag/3")
    logs.nightly.site.routes[logs.origin + "/robots.txt"] = file("User-agent: *\nDisallow: /shut/")
    logs.crawl()
    seen = logs.read(
        *(logs.line(f"/search?q={n}") for n in range(6)),
        *(logs.line(f"/tag/{n}") for n in (1, 2)),
        *(logs.line(f"/moved/{n}", 301) for n in (1, 2)),
        *(logs.line(f"/shut/{n}") for n in (1, 2)),
        *(logs.line(f"/stale/{n}", ago=40 * 24 * HOUR) for n in (1, 2)),
        *map(logs.line, ["/a/1.html", "/theme/style.css", "/robots.txt"]),
    )
    assert seen.wasted == 14
    [line] = seen.robots_lines.values()
    assert line.startswith("Disallow: /search?")
    assert (seen.families[0].visits, seen.families[0].urls) == (6, 6)
