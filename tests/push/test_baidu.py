import json
import random
from dataclasses import replace

import pytest

from crawler.store.push_log import PushState
from crawler.store.pushes import backlog, state_of
from tests.support.engines import baidu_error
from tests.support.pages import error, page, redirect
from tests.support.site import Answer

HANG_UP = Answer(wire=b"")


def sizes(baidu):
    return [len(visit.body.split()) for visit in baidu.visits]


def taken_then(baidu, answer):
    """Baidu acts on the call, but `answer` is what comes back."""
    return lambda visit: baidu.receive(visit) and answer


def test_the_best_go_first_and_the_rest_wait(published, baidu):
    [old] = published.add("/old", lastmod=900)
    published.next_run()
    [hub] = published.add("/hub", article=0, lastmod=800)
    [undated] = published.add("/undated")
    [earlier] = published.add("/earlier", lastmod=100)
    [later] = published.add("/later", lastmod=200)
    baidu.quota = 3
    result = published.push()
    assert (result.sent, result.waiting, result.quota, result.error) == (3, 2, 0, None)
    assert sizes(baidu) == [1, 2]
    assert (published.push().waiting, baidu.accepted) == (2, [later, earlier, undated])
    baidu.quota = 10
    assert published.push().waiting == 0
    assert baidu.accepted[3:] == [old, hub]


def test_a_large_quota_goes_in_full_calls(published, baidu):
    urls = published.add_many(4500)
    baidu.quota = 4200
    assert published.push().waiting == 300
    assert (sizes(baidu), baidu.accepted) == ([1, 2000, 2000, 199], urls[:4200])


def test_no_change_or_return_sends_a_url_again(published, baidu):
    published.add("/edited", "/back")
    published.push()
    published.next_run()
    published.add("/brief")
    published.change("/edited")
    published.remove("/brief")
    published.remove("/back")
    published.add("/back")
    assert published.push().waiting == 0
    assert len(baidu.visits) == 2


def test_only_the_main_origin_and_baidus_profile_go(published, baidu):
    published.set(profiles=["google", "baidu"])
    published.add("/for-google", profile="google")
    urls = published.add("/", "https://m.example.test/", "https://example.test.other.test/")
    assert backlog(published.db, "baidu") == 1
    published.push()
    published.set(profiles=["google"])
    published.push()
    assert baidu.accepted == [urls[0], published.url("/for-google")]


def test_the_bare_host_is_tried_once(published, baidu):
    urls = published.add_many(3)
    baidu.sites = set()
    result = published.push()
    assert (result.token_refused, result.waiting, len(baidu.visits)) == (True, 3, 2)
    baidu.sites = {"example.test"}
    assert (published.push().error, baidu.accepted) == (None, urls)


@pytest.mark.parametrize(
    ("answer", "refused"),
    [
        (baidu_error(401, "token is not valid"), True),
        (baidu_error(400, "site error"), True),
        (baidu_error(400, "empty content"), False),
        (baidu_error(500, "internal error, please try later"), False),
        (baidu_error(500, "\x1b[2J b4iduT0kenOfTests " * 999), False),
        (error(502), False),
        (error(504), False),
        (error(403), False),
        (Answer(b"<h1>Busy</h1>", 503, cut_after=2), False),
        (page(text="Sign in to this network"), False),
        (redirect("/elsewhere"), False),
        (Answer('{"remain": 5, "success": 0}'), False),
    ],
)
@pytest.mark.parametrize("passing", [0, 1])
def test_a_refusal_loses_nothing(published, baidu, answer, refused, passing):
    urls = published.add_many(5)
    baidu.mishaps = [None] * passing + [answer] * 9
    result = published.push()
    assert (result.token_refused, result.waiting, result.unsure) == (refused, 5 - passing, 0)
    assert result.error.isprintable() and baidu.token not in result.error
    baidu.mishaps = []
    published.push()
    assert baidu.accepted == urls


def test_a_long_retry_after_keeps_later_pushes_away(published, baidu):
    published.add_many(3)
    baidu.mishaps = [error(503, {"Retry-After": "600"})]
    assert published.push().error
    assert (published.push().paused, len(baidu.visits)) == (True, 1)


def test_no_connection_loses_nothing(published, baidu):
    published.add_many(3)
    baidu.close()
    result = published.push()
    assert (bool(result.error), result.waiting, result.unsure) == (True, 3, 0)


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("answer", [Answer(delay=60), HANG_UP, error(504), Answer('{"rema')])
@pytest.mark.parametrize("count", [10, 15])
def test_the_quota_tells_the_fate_of_an_unanswered_call(
    published, baidu, impatient, answer, arrived, count
):
    published.add_many(count)
    baidu.mishaps = [None, taken_then(baidu, answer) if arrived else answer]
    result = published.push()
    assert (result.sent, result.waiting, result.unsure, result.error) == (10, count - 10, 0, None)
    assert len(set(baidu.accepted)) == len(baidu.accepted) == 10


def test_what_stays_unsure_goes_again_only_when_asked(published, baidu):
    first, *rest = published.add_many(3)
    baidu.mishaps = [HANG_UP] * 3
    for _ in range(3):
        result = published.push()
        assert (bool(result.error), result.unsure, result.waiting) == (True, 1, 2)
    assert state_of(published.db, first)[0].state is PushState.UNSURE
    published.push()
    assert baidu.accepted == rest
    published.push(resend=True)
    assert baidu.accepted == [*rest, first]


def test_yesterdays_quota_proves_nothing(published, baidu):
    published.add_many(12)
    baidu.mishaps = [None, taken_then(baidu, HANG_UP), error(403)]
    published.push()
    published.db.execute("UPDATE pushes SET pushed_at = pushed_at - 86400")
    baidu.quota = 9
    assert published.push().unsure == 9
    assert len(set(baidu.accepted)) == len(baidu.accepted) == 12


def test_a_quota_that_something_else_spends(published, baidu):
    urls = published.add_many(12)

    def plugin_was_faster(visit):
        baidu.quota -= 4
        return baidu.receive(visit)

    baidu.mishaps = [None, plugin_was_faster]
    assert (published.push().error, baidu.accepted) == (None, urls[:6])


def test_rejected_urls_leave_the_queue(published, baidu):
    stray, good, invalid, last = published.add_many(4)
    baidu.not_same_site, baidu.not_valid = {stray}, {invalid}
    result = published.push()
    assert (result.sent, result.rejected, result.waiting, result.error) == (2, 2, 0, None)
    assert baidu.accepted == [good, last]
    assert state_of(published.db, invalid)[0].state is PushState.REJECTED


def test_a_site_whose_every_url_is_foreign_is_refused_whole(published, baidu):
    baidu.not_same_site = set(published.add_many(30))
    result = published.push()
    assert (result.token_refused, result.rejected, result.waiting) == (True, 0, 30)


def test_a_short_count_is_not_taken_for_success(published, baidu):
    published.add_many(5)
    baidu.mishaps = [None, Answer(json.dumps({"remain": 0, "success": 2}))]
    assert published.push().unsure == 3


def test_weeks_of_bad_luck_repeat_and_lose_nothing(published, baidu):
    dice = random.Random(4)
    urls = published.add_many(150)
    luck = [None] * 5 + [HANG_UP, taken_then(baidu, HANG_UP), error(502), baidu_error(500, "")]
    luck.append(lambda visit: replace(baidu.receive(visit), cut_after=5))
    while backlog(published.db, "baidu"):
        baidu.quota, baidu.mishaps = dice.choice([0, 3, 10]), dice.choices(luck, k=9)
        published.push()
        published.db.execute("UPDATE pushes SET pushed_at = pushed_at - 86400")
    assert len(baidu.accepted) == len(set(baidu.accepted))
    for url in set(urls) - set(baidu.accepted):
        assert state_of(published.db, url)[0].state is PushState.UNSURE
