"""Backing off, speeding up again, and telling an outage from some broken pages."""

import time
from email.utils import formatdate

import pytest

from crawler.fetch.messages import Fault, Reply
from crawler.fetch.pacing import Pacer
from crawler.fetch.retries import retry_after
from tests.support.pages import articles, error, file, in_turn, page
from tests.support.site import Answer


def feed(pacer, count, reply):
    for _ in range(count):
        pacer.start()
        pacer.finish(reply, time.time() + 1)


@pytest.mark.parametrize(
    ("count", "trouble", "width"),
    [
        (1, Reply(429), 4),
        (2, Reply(503), 2),
        (1, Reply(fault=Fault.TIMEOUT), 4),
        (16, Reply(200, latency=2), 4),
        (3, Reply(500), 4),
        (1, Reply(500), 8),
        (9, Reply(403), 8),
        (9, Reply(404), 8),
    ],
)
def test_trouble_narrows_the_window_and_success_widens_it(count, trouble, width):
    pacer, good = Pacer(8, None), Reply(200, latency=0.05)
    feed(pacer, 32, good)
    feed(pacer, count, trouble)
    assert pacer.width == width
    feed(pacer, 100, good)
    assert (pacer.width, pacer.interval) == (8, 0)


def test_one_wave_of_failures_halves_once():
    pacer, sent_at = Pacer(8, None), time.time() - 1
    for _ in range(8):
        pacer.start()
        pacer.finish(Reply(503), sent_at)
    assert pacer.width == 4


def test_pages_that_are_slow_by_themselves_get_the_window_back():
    pacer = Pacer(8, None)
    feed(pacer, 32, Reply(200, latency=0.05))
    feed(pacer, 400, Reply(200, latency=2))
    assert pacer.width == 8


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("1.5", 1.5), (formatdate(1090, usegmt=True), 90), ("soon", 0), ("-5", 0)],
)
def test_retry_after_is_read_on_the_servers_clock(value, seconds):
    assert retry_after(Reply(429, {"retry-after": value, "date": formatdate(1000)})) == seconds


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
