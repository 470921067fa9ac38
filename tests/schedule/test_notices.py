import json
import logging

import pytest
from pydantic import SecretStr

from crawler.config.settings import SiteSettings
from crawler.errors import UsageError
from crawler.schedule.delivery import check_addresses, deliver
from crawler.schedule.notices import queue_notices
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.state import Notice, SchedulerState
from crawler.summary import PublishedFile, Summary
from tests.support.site import Answer

HOUR = 3600


def after(scheduler_state, hour, quick=False, summary=None, **checked):
    """The notices that one run gives."""
    scheduler_state.record(Outcome(quick, summary, checked), hour * HOUR)
    queue_notices(SiteSettings(site="example.test"), scheduler_state, summary, hour * HOUR)
    notices, scheduler_state.outbox = list(scheduler_state.outbox.values()), {}
    return notices


def test_a_lasting_failure_is_told_once_a_day():
    scheduler_state = SchedulerState()
    told = [
        hour
        for hour in range(1, 50)
        if after(scheduler_state, hour, quick=True, crawl=f"at {hour}")
    ]
    assert told == [1, 21, 41]


def test_a_new_failure_after_a_good_run_is_told_at_once():
    scheduler_state = SchedulerState()
    states = ["down", None, None, "down"]
    assert [len(after(scheduler_state, hour, crawl=s)) for hour, s in enumerate(states)] == [
        1,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("topic", Topic)
def test_every_kind_of_problem_has_a_notice(topic):
    scheduler_state = SchedulerState()
    after(scheduler_state, 1, **{topic: "wrong"})
    (notice,) = after(scheduler_state, 25, **{topic: "wrong"})
    assert "example.test" in notice.title


def test_a_job_that_only_pushed_puts_off_no_run():
    scheduler_state = SchedulerState()
    after(scheduler_state, 1, crawl=None)
    after(scheduler_state, 2, push=None)
    assert scheduler_state.ended_at == scheduler_state.full_ended_at == HOUR


def test_a_quick_run_does_not_end_a_full_runs_hold():
    scheduler_state = SchedulerState()
    after(scheduler_state, 1, hold="too many removals")
    assert not after(scheduler_state, 2, quick=True, hold=None)
    assert "hold" in scheduler_state.problems
    after(scheduler_state, 3, hold=None)
    assert not scheduler_state.problems


def test_a_stale_public_address_is_told_only_if_it_lasts():
    scheduler_state = SchedulerState()
    assert [len(after(scheduler_state, hour, public_address="stale")) for hour in (1, 2, 25)] == [
        0,
        0,
        1,
    ]


def test_a_new_part_is_told_once_even_if_its_own_run_was_cut_off():
    def summary(*names):
        files = [PublishedFile(n, n, "baidu", "h", "part", 1, 1, "", False, False) for n in names]
        return Summary("example.test", files=files)

    scheduler_state = SchedulerState()
    assert not after(scheduler_state, 1, summary=summary("1.xml"))
    (notice,) = after(scheduler_state, 2, summary=summary("1.xml", "2.xml"))
    assert notice.body.splitlines()[1:] == ["2.xml"]
    assert not after(scheduler_state, 3, summary=summary("1.xml", "2.xml"))


def test_a_notice_waits_for_the_address_that_failed_and_no_log_names_it(site, caplog):
    caplog.set_level(logging.DEBUG)
    site.routes = {"/good/s3cret": Answer(), "/bad/s3cret": Answer(status=500)}
    addresses = tuple(SecretStr(f"json://127.0.0.1:{site.port}{path}") for path in site.routes)
    outbox = {"crawl": Notice(title="Failed", body="one\x1b\ntwo")}
    assert deliver(outbox, addresses) == [2]
    assert "s3cret" not in outbox["crawl"].model_dump_json()

    site.routes["/bad/s3cret"] = Answer()
    assert deliver(outbox, addresses) == []
    assert not outbox
    assert site.targets == ["/good/s3cret", "/bad/s3cret", "/bad/s3cret"]
    assert json.loads(site.visits[-1].body)["message"].splitlines() == [r"one\x1b", "two"]
    assert "s3cret" not in caplog.text


def test_the_documented_addresses_are_known_and_a_wrong_one_is_not_repeated():
    addresses = [
        "dingtalk://0123abcd",
        "dingtalk://SEC0123abcd@0123abcd",
        "wecombot://0123-abcd",
        "feishu://0123-abcd",
        "mailtos://me:s3cret@example.test?to=you@example.test",
        "jsons://example.test/hook",
        "https://example.test/s3cret",
    ]
    with pytest.raises(UsageError, match=r"^example\.test: notify\[7\]") as caught:
        check_addresses([SiteSettings(site="example.test", notify=addresses)])
    assert "s3cret" not in str(caught.value)
