"""Backing off, speeding up again, and telling an outage from some broken pages."""

import time
from email.utils import formatdate

import pytest

from crawler.fetch.messages import Response, TransportError
from crawler.fetch.retries import retry_after
from crawler.fetch.throttle import Throttle
from tests.support.pages import articles, error, file, in_turn, page
from tests.support.site import Answer


def feed(throttle, count, response):
    for _ in range(count):
        throttle.start()
        throttle.finish(response, time.time() + 1)


@pytest.mark.parametrize(
    ("count", "trouble", "width"),
    [
        (1, Response(429), 4),
        (2, Response(503), 2),
        (1, Response(transport_error=TransportError.TIMEOUT), 4),
        (16, Response(200, latency=2), 4),
        (3, Response(500), 4),
        (1, Response(500), 8),
        (9, Response(403), 8),
        (9, Response(404), 8),
    ],
)
def test_trouble_narrows_the_window_and_success_widens_it(count, trouble, width):
    throttle, good = Throttle(8, None), Response(200, latency=0.05)
    feed(throttle, 32, good)
    feed(throttle, count, trouble)
    assert throttle.width == width
    feed(throttle, 100, good)
    assert (throttle.width, throttle.interval) == (8, 0)


def test_one_wave_of_failures_halves_once():
    throttle, sent_at = Throttle(8, None), time.time() - 1
    for _ in range(8):
        throttle.start()
        throttle.finish(Response(503), sent_at)
    assert throttle.width == 4


def test_pages_that_are_slow_by_themselves_get_the_window_back():
    throttle = Throttle(8, None)
    feed(throttle, 32, Response(200, latency=0.05))
    feed(throttle, 400, Response(200, latency=2))
    assert throttle.width == 8


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("1.5", 1.5), (formatdate(1090, usegmt=True), 90), ("soon", 0), ("-5", 0)],
)
def test_retry_after_is_read_on_the_servers_clock(value, seconds):
    assert retry_after(Response(429, {"retry-after": value, "date": formatdate(1000)})) == seconds


def test_retry_after_as_a_date_pauses_the_host(site, crawl):
    def limited(_visit):
        now = time.time()
        return error(429, {"Date": formatdate(now), "Retry-After": formatdate(now + 1)})

    site.routes = articles(3) | {"/post/0": in_turn(limited, page())}
    assert crawl(concurrency=1).listed == 4
    refused, following = site.visits[site.targets.index("/post/0") :][:2]
    assert following.at >= refused.at + 1


def in_haste(crawl, answer):
    """Each request takes a second on the crawler's clock."""
    return lambda _visit: crawl.clock.shift(1) or answer


@pytest.mark.parametrize(
    "answer",
    [error(503), error(403), error(429), Answer(wire=b""), error(503, {"Retry-After": "600"})],
    ids=["503", "403", "429", "hang_up", "maintenance"],
)
def test_site_whose_pages_all_fail_is_given_up(site, crawl, answer):
    site.routes = articles(100) | {"/post/99": file(b"GIF89a", "image/gif")}
    crawl()
    files, good = crawl.files(), site.routes
    site.routes = good | {f"/post/{number}": in_haste(crawl, answer) for number in range(99)}
    summary = crawl(1, hold="failures")
    assert summary.stopped == "gave_up"
    assert summary.hold_reason.startswith(str(answer.status) if answer.body else "cut")
    assert len(site.visits) < 80
    site.routes = good
    crawl(1)
    assert crawl.files() == files


@pytest.mark.parametrize("is_known", [False, True])
def test_block_of_broken_pages_is_no_outage(site, crawl, is_known):
    site.routes = articles(100)
    if is_known:
        crawl()
    site.routes |= {f"/post/{number}": in_haste(crawl, error(403)) for number in range(45)}
    summary = crawl(1)
    assert (summary.failed, summary.listed) == (45, 101 if is_known else 56)
