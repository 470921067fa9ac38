import pytest

from crawler.config.keys import PushKeys
from crawler.push.run import push
from crawler.store.push_log import PushState
from crawler.store.pushes import backlog, state_of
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
