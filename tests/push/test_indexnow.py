import time

import pytest
import time_machine

from crawler import api
from crawler.config.keys import PushKeys
from crawler.push.run import push
from crawler.store.location import locate
from crawler.store.push_log import PushState
from crawler.store.pushes import backlog, state_of
from crawler.urls.site import parse_site
from tests.support.pages import error, file, page
from tests.support.site import Answer


def pushed(published, indexnow):
    """The paths that one more push sends; the backlog must have foretold their number."""
    expected = backlog(published.db, "indexnow")
    indexnow.accepted.clear()
    result = published.push()
    assert (result.sent, result.waiting, result.error) == (expected, 0, None)
    return sorted(url.removeprefix(published.origin) for url in indexnow.accepted)


def test_additions_changes_and_removals_each_go_once(published, indexnow):
    published.add("/edited", "/gone", "/hidden", "/same")
    assert pushed(published, indexnow) == ["/edited", "/gone", "/hidden", "/same"]
    published.next_run()
    published.add("/new")
    published.change("/edited")
    published.remove("/gone")
    published.remove("/hidden", "excluded")
    assert state_of(published.db, published.url("/gone"))[-1].state is PushState.WAITING
    assert pushed(published, indexnow) == ["/edited", "/gone", "/new"]
    assert pushed(published, indexnow) == []
    published.next_run()
    published.remove("/same")
    published.add("/gone", "/same")
    assert pushed(published, indexnow) == ["/gone", "/same"]


def test_a_push_during_a_crawl_does_not_hide_its_news(published, indexnow):
    published.next_run("open")
    assert pushed(published, indexnow) == []
    published.add("/late")
    assert pushed(published, indexnow) == ["/late"]


def test_a_call_holds_one_host_and_10000_urls(published, indexnow):
    published.add("https://m.example.test/")
    published.add_many(10_001)
    published.push()
    assert [(call["host"], len(call["urlList"])) for call in indexnow.calls] == [
        ("m.example.test", 1),
        ("example.test", 10_000),
        ("example.test", 1),
    ]


@pytest.mark.parametrize(
    ("folder", "public_url", "key_folder"),
    [
        ("/", "https://example.test/", "/"),
        ("/blog/", "https://example.test/blog/", "/blog/"),
        ("/", "https://example.test/maps/", "/"),
        ("/", "https://cdn.test/", "/"),
    ],
)
def test_the_key_file_covers_the_urls(published, indexnow, folder, public_url, key_folder):
    published.set(folder=folder, public_url=public_url)
    published.add(folder + "a")
    published.push()
    assert indexnow.calls[0]["keyLocation"] == published.url(f"{key_folder}{indexnow.key}.txt")


@pytest.mark.parametrize("missing", [error(404), page()])
def test_urls_wait_for_a_key_file_that_is_not_served_yet(published, indexnow, site, missing):
    published.set(origin=site.origin, public_url=site.url("/maps/"))
    published.add(site.url("/a"))
    indexnow.key_checked, site.fallback = False, missing
    result = published.push()
    assert (result.token_refused, result.waiting) == (True, 1)
    assert site.url("/KEY.txt") in result.error
    site.routes[f"/{indexnow.key}.txt"] = file(f"\ufeff{indexnow.key}\r\n")
    assert published.push().sent == 1


@pytest.mark.parametrize(
    ("answer", "fails"),
    [
        (error(429), False),
        (Answer('{"errorCode": "SiteVerificationNotCompleted"}', 403), False),
        (Answer('{"errorCode": "UserForbiddedToAccessSite"}', 403), True),
        (Answer(status=400), True),
        (error(502), True),
        (page(text="Sign in to this network"), True),
    ],
)
def test_a_refusal_loses_nothing(published, indexnow, answer, fails):
    published.add("/a")
    indexnow.mishaps = [answer] * 3
    assert bool(published.push().error) == fails
    indexnow.mishaps = []
    assert pushed(published, indexnow) == ["/a"]


def test_a_refused_host_does_not_stop_the_others(published, indexnow):
    _other, main = published.add("https://m.example.test/", "/")
    indexnow.mishaps = [Answer(status=403)]
    result = published.push()
    assert (result.waiting, indexnow.accepted) == (1, [main])
    assert "m.example.test" in result.error


def test_an_unanswered_call_goes_again_only_when_asked(published, indexnow):
    urls = published.add("/a")
    indexnow.mishaps = [Answer(wire=b"")]
    assert published.push().unsure == 1
    assert pushed(published, indexnow) == []
    published.push(resend=True)
    assert indexnow.accepted == urls


def test_baidus_failure_does_not_stop_it(published, baidu, indexnow):
    urls = published.add("/a")
    refused, sent = push(published.location, PushKeys("wrong", indexnow.key))
    assert (refused.token_refused, sent.error, indexnow.accepted) == (True, None, urls)


def on_loopback(published, site, key_file):
    published.origin = site.origin
    published.set(origin=site.origin, public_url=site.url("/"))
    site.fallback = key_file


def test_a_bad_url_does_not_hold_up_the_others(published, indexnow, site):
    on_loopback(published, site, file(indexnow.key))
    urls = published.add_many(100)
    indexnow.invalid = {urls[0], urls[70]}
    result = published.push()
    assert (result.sent, result.rejected, result.waiting, result.error) == (98, 2, 0, None)
    assert set(indexnow.accepted) == set(urls) - indexnow.invalid
    assert len(site.visits) == 1


@pytest.mark.parametrize(
    ("is_served", "words", "calls"), [(False, "cannot verify", 1), (True, "every URL", 32)]
)
def test_422_for_everything_rejects_no_url(published, indexnow, site, is_served, words, calls):
    on_loopback(published, site, file(indexnow.key) if is_served else error(404))
    indexnow.invalid = set(published.add_many(100))
    result = published.push()
    assert (result.rejected, result.waiting, len(indexnow.visits)) == (0, 100, calls)
    assert words in result.error


def test_a_short_retry_after_is_waited_for(published, indexnow, monkeypatch):
    published.add("/a")
    naps = []
    monkeypatch.setattr("crawler.push.calls.time.sleep", naps.append)
    indexnow.mishaps = [error(429, {"Retry-After": "7"})]
    assert (published.push().sent, naps) == (1, [7])


def test_a_long_retry_after_outlasts_the_push(published, indexnow):
    published.add("/a", "https://m.example.test/")
    indexnow.mishaps = [error(429, {"Retry-After": "3600"})]
    for _push in range(2):
        result = published.push()
        assert (result.paused, result.error, len(indexnow.visits)) == (True, None, 1)
    with time_machine.travel(time.time() + 3602):
        assert published.push().sent == 2


@pytest.mark.parametrize(("key_from", "expected"), [(1, "12"), (2, "12"), (3, "2"), (4, "")])
def test_only_what_changed_since_the_key_was_set_goes(crawl, site, indexnow, key_from, expected):
    keys, paths = PushKeys.load(), []
    for run in range(3):
        paths.append(f"/{run}")
        site.routes = {"/": page(*paths, text="首页")} | dict.fromkeys(paths, page())
        usual = {"output": crawl.output, "state": str(crawl.state), "workers": 1}
        api.crawl(site.origin, extra_files=keys.key_file() if run + 1 >= key_from else {}, **usual)
    location = locate(str(crawl.state), parse_site(site.origin).key)
    for resend in (False, True):
        push(location, keys, resend=resend)
        assert set(indexnow.accepted) - {site.url("/")} == {site.url(f"/{n}") for n in expected}


def test_the_rest_of_a_first_pass_is_no_change(published, indexnow):
    published.set(indexnow_start=[1, 1000])
    published.next_run(exploring=True)
    published.add("/old", lastmod=900)
    published.add("/recent", lastmod=1100)
    assert pushed(published, indexnow) == ["/recent"]
