"""A 404 counts once it is confirmed alone."""

import time

import pytest

from crawler.store import dead_links
from tests.support.pages import articles, error, in_turn, page


def busy_site(site, count):
    def answer(_visit):
        time.sleep(0.01)
        return error(404) if site.in_flight > 2 else page("/", delay=0.01)

    site.routes = dict.fromkeys(articles(count), answer) | {"/": articles(count)["/"]}


def test_site_that_answers_404_when_busy_loses_no_page_and_is_remembered(site, crawl):
    busy_site(site, 60)
    summary = crawl()
    assert (summary.listed, summary.dead) == (61, 0)
    assert summary.false_404s
    for quick in (False, True):
        site.most_in_flight = 0
        summary = crawl(1, quick=quick)
        assert (summary.listed, summary.dead) == (61, 0)
        assert site.most_in_flight <= 4
    site.routes = articles(60)
    assert [crawl(8).concurrency_limit for _week in range(3)][-1] is None


@pytest.mark.parametrize("is_first", [True, False])
def test_backend_that_is_away_for_a_while(site, crawl, is_first):
    routes = site.routes = articles(30)
    if not is_first:
        crawl()

    def answer(visit):
        # It goes away after ten pages, and is back for the third request of the second look.
        asked = sum(target.startswith("/post/") for target in site.targets)
        return error(404) if 10 < asked < 33 else routes[visit.target]

    site.routes = dict.fromkeys(routes, answer) | {"/": routes["/"]}
    summary = crawl(1)
    assert (summary.listed, summary.dead) == (31, 0)


def test_404_that_cannot_be_confirmed_is_a_failure(site, crawl):
    site.routes = articles(20)
    crawl()
    files = crawl.files()
    site.routes["/post/3"] = in_turn(error(404), error(403))
    assert crawl(1).failed == 1
    assert crawl.files() == files


def test_thousands_of_broken_links_are_only_sampled(site, crawl):
    site.routes = articles(20) | {"/post/0": page(*(f"/tag/{n}" for n in range(2000)))}
    crawl()
    assert len(site.visits) < 2120


def test_few_false_404s_among_many_true_ones(site, crawl):
    busy_site(site, 30)
    posts = [f"/post/{number}" for number in range(1000)]
    site.routes["/"] = page(*posts[30:500], *posts[:30], *posts[500:])
    assert crawl().listed == 31


@pytest.mark.parametrize("quick", [False, True])
def test_address_where_a_spider_got_404_is_dead_once_confirmed(site, crawl, quick):
    site.routes = articles(5) | {"/unlinked": page()}
    crawl()
    with crawl.store() as db:
        dead_links.report(db, [site.url("/spam"), site.url("/unlinked"), "http://other.test/"])
    crawl(1, quick=quick)
    assert crawl.lines("dead-links.txt") == ["/spam"]
    assert crawl.listed() == set(articles(5))
    crawl(1)
    assert {"/spam", "/unlinked"} & set(site.targets) == {"/spam"}
