"""A flood of new pages waits for the owner, and the rest of the run is published."""

from random import Random

import pytest

from crawler.wording import hold_lines
from tests.support.pages import articles, error, page


def with_links(routes, source, paths):
    return routes | {source: page("/", *paths)} | dict.fromkeys(paths, page())


SPAM = {
    "own_folder": ([f"/casino/{n}.html" for n in range(520)], "/casino/*.html"),
    "among_the_articles": ([f"/post/{n}" for n in range(1000, 1520)], "/post/*"),
    "random_folders": (
        [f"/{''.join(Random(n).choices('bcdfghjk', k=9))}/1" for n in range(520)],
        "/*",
    ),
}


@pytest.mark.parametrize("name", SPAM)
def test_flood_waits_and_the_days_news_does_not(site, crawl, name):
    spam, pattern = SPAM[name]
    site.etags, site.routes = True, articles(20)
    crawl()
    site.routes = with_links(articles(21), "/post/0", spam)
    summary = crawl(1, hold="flood")
    assert crawl.listed() == set(articles(21))
    assert f"  520 like {pattern}, linked from {site.url('/post/0')}" in hold_lines(summary)
    assert summary.exit_code == 3

    site.routes = with_links(articles(22), "/post/0", spam[:100])
    assert crawl(30, hold="flood").hold_count == 100
    assert crawl(quick=True, hold="flood").listed == 23
    assert crawl(accept_changes=True).added == 100
    crawl(1)


def test_flood_ends_once_the_site_is_cleaned(site, crawl):
    site.routes = articles(20)
    crawl()
    site.routes = with_links(articles(20), "/post/0", SPAM["own_folder"][0])
    crawl(1, hold="flood")
    site.routes = articles(20)
    summary = crawl(1)
    assert (summary.listed, summary.dead) == (21, 0)


def test_usual_growth_is_no_flood(site, crawl):
    for count in (10, 80, 640):
        site.routes = articles(count)
        assert crawl(1).listed == count + 1


@pytest.mark.parametrize("at_first", [{"max_pages": 5}, {"exclude": "/old/*"}, {}], ids=str)
def test_first_sight_of_old_pages_is_no_flood(site, crawl, at_first):
    routes = with_links(articles(10), "/post/9", [f"/old/{n}" for n in range(520)])
    site.routes = routes if at_first else routes | {"/post/9": error(403)}
    crawl(**at_first)
    site.routes = routes
    assert crawl(1).listed == 531
