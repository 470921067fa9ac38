"""`--workers N`, on both databases."""

import os
import signal
import time
from itertools import pairwise

import pytest

from crawler.store import frontier
from tests.scale.senders import Senders, needs_proc, wait_until
from tests.support.pages import articles, error, file, page, redirect
from tests.support.site import Answer

pytestmark = needs_proc


@pytest.fixture
def start(sitecomb, any_state):
    """Starts a crawl with three workers. Returns its process, and who sends its requests."""
    sitecomb.state = any_state

    def start_crawl(*options, portal=None):
        senders = Senders(sitecomb.site)
        if portal:
            portal.throttle(until=lambda: len(senders.requests) >= 3)
            options += portal.options
        coordinator = sitecomb.start_crawl("--workers", 3, "--json", *options)
        senders.roots.append(coordinator.pid)
        return coordinator, senders

    return start_crawl


def test_three_workers_write_the_files_of_one(sitecomb, portal, start):
    portal.site.most_in_flight = 0
    coordinator, senders = start("--concurrency", 7, portal=portal)
    sitecomb.finish(coordinator)
    assert len(senders.requests) == 3
    assert sitecomb.files() == portal.files
    assert portal.repeats() < 0.01 * len(portal.routes)
    assert portal.site.most_in_flight == 7


def test_run_starts_workers_too_and_one_of_them_surveys_a_host(sitecomb, site):
    urls = [f"http://{host}example.test/{n}" for host in ("", "b.") for n in range(80)]
    site.routes = dict.fromkeys(urls, lambda _: page(delay=0.8 * (len(senders.requests) < 3)))
    senders = Senders(site)
    site.routes["http://example.test/"] = page(*urls)
    site.routes["http://b.example.test/robots.txt"] = Answer(delay=0.5)
    settings = "[[sites]]\nsite = 'http://example.test'\nsubdomains = true\nworkers = 3"
    (sitecomb.folder / "sitecomb.toml").write_text(settings)
    coordinator = sitecomb.start("run", "--json")
    senders.roots.append(coordinator.pid)
    assert sitecomb.finish(coordinator).json["listed"] == 161
    assert len(senders.requests) == 3
    assert len(site.visits_to("http://b.example.test/robots.txt")) == 1


def test_a_killed_worker_loses_nothing(sitecomb, portal, start):
    coordinator, senders = start(portal=portal)
    senders.wait_for(3)
    os.kill(max(senders.requests.keys() - {coordinator.pid}), signal.SIGKILL)
    sitecomb.finish(coordinator)
    assert sitecomb.files() == portal.files


def test_the_next_run_finishes_for_a_killed_coordinator(sitecomb, portal, start):
    coordinator, senders = start(portal=portal)
    senders.wait_for(3)
    coordinator.kill()
    # Its output ends only when the orphans, which share it, have left too.
    sitecomb.finish(coordinator, code=-signal.SIGKILL)
    assert sitecomb.crawl(*portal.options, "--json").json["resumed"]
    assert sitecomb.files() == portal.files


def test_max_pages_holds_across_workers(sitecomb, portal, start):
    coordinator, senders = start("--max-pages", 300, portal=portal)
    assert sitecomb.finish(coordinator).json["requests"] == 300
    assert len(senders.requests) == 3
    assert len(portal.routes.keys() & portal.site.targets) == 300


@pytest.mark.parametrize("any_state", ["sqlite"], indirect=True)
def test_each_worker_passes_a_cookie_gate(sitecomb, site, start):
    def behind_the_gate(answer):
        def check(visit):
            if not visit.headers["Cookie"]:
                return redirect("/gate", 302)
            time.sleep(0 if len(senders.requests) >= 3 else 0.3)
            return answer

        return check

    site.routes = {path: behind_the_gate(answer) for path, answer in articles(300).items()}
    site.routes["/gate"] = redirect("/", 302, {"Set-Cookie": "pass=1"})
    coordinator, senders = start()
    assert sitecomb.finish(coordinator).json["listed"] == 301
    assert len(senders.requests) == 3


@pytest.mark.parametrize("any_state", ["sqlite"], indirect=True)
def test_a_url_that_kills_workers_is_set_aside(sitecomb, site, start):
    def kill_whoever_asks(visit):
        os.kill(senders.of(visit), signal.SIGKILL)
        return page()

    site.routes = articles(30) | {"/post/20": kill_whoever_asks}
    for _run in range(frontier.SET_ASIDE_AFTER + 1):
        coordinator, senders = start()
        if (outcome := sitecomb.finish(coordinator, code=None)).code == 0:
            break
    assert outcome.json["failed"] == 1
    assert sitecomb.listed() == site.routes.keys() - {"/post/20"}
    assert "set aside" in sitecomb.on_state("why", site.url("/post/20"), code=None).text


@pytest.mark.parametrize("any_state", ["postgres"], indirect=True)
@pytest.mark.parametrize(
    ("options", "robots"), [(("--rate", 10), ""), ((), "User-agent: *\nCrawl-delay: 0.1")]
)
def test_the_rate_holds_across_workers(sitecomb, site, start, options, robots):
    site.routes = articles(2000) | {"/robots.txt": file(robots)}
    coordinator, senders = start(*options)
    wait_until(lambda: len(senders.requests) == 3 and min(senders.requests.values()) >= 7)
    coordinator.send_signal(signal.SIGINT)
    sitecomb.finish(coordinator, code=130)
    times = [visit.at for visit in site.visits[-20:]]
    assert times[-1] - times[0] > 19 * 0.1 * 0.8


@pytest.mark.parametrize("any_state", ["postgres"], indirect=True)
def test_one_workers_429_pauses_all(sitecomb, site, start):
    refused_at = []

    def refuse_once(_visit):
        if len(senders.requests) < 3 or refused_at:
            return page(delay=0.1)
        refused_at.append(time.time())
        return error(429, {"Retry-After": "3"})

    site.routes = dict.fromkeys(articles(2000), refuse_once) | {"/": articles(2000)["/"]}
    coordinator, senders = start()
    wait_until(lambda: refused_at and site.visits[-1].at > refused_at[0] + 3)
    coordinator.send_signal(signal.SIGINT)
    sitecomb.finish(coordinator, code=130)
    times = [visit.at for visit in site.visits if visit.at >= refused_at[0] - 1]
    assert max(later - earlier for earlier, later in pairwise(times)) > 1.5
