"""How a day's quota is shared between new articles and the backlog, on a moved clock."""

import threading
import time
from datetime import datetime

import pytest
import time_machine

from crawler.clock import BEIJING, DAY
from crawler.config.settings import SiteSettings
from crawler.schedule.backlog import holds_backlog
from crawler.schedule.job import do_job, push_backlog
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.scheduler import Scheduler
from crawler.schedule.state import keep, recall
from tests.support.pages import articles, error, file, page
from tests.support.stand_ins import challenge

MONDAY = datetime(2026, 3, 2, tzinfo=BEIJING).timestamp()


def at(day, hour):
    return MONDAY + day * DAY + hour * 3600


@pytest.mark.parametrize("caller", ["cron", "schedule"])
def test_a_week_with_a_backlog_of_500(crawl, site, baidu, caller):
    site.routes, site.etags = articles(500), True
    paths = list(site.routes)[1:]
    settings = SiteSettings(
        site=site.origin,
        output=crawl.output,
        state=str(crawl.state),
        workers=1,
        quick_schedule="0 4,12,20 * * *",
    )
    new_before_each_run = [
        (0, 2, 1),
        (1, 0, 3),
        (0, 0, 0),
        (4, 4, 4),
        (1, 1, 1),
        (0, 9, 0),
        (2,) * 3,
    ]
    for day, counts in enumerate(new_before_each_run):
        baidu.quota = 10
        for hour, count in zip((4, 12, 20), counts, strict=True):
            new = [f"/post/{len(paths) + n}" for n in range(count)]
            paths += new
            site.routes |= {"/": page(*paths)} | dict.fromkeys(new, page("/"))
            crawl.clock.move_to(at(day, hour))
            quota, sent = baidu.quota, len(baidu.accepted)
            job = settings.model_copy(update={"quick": True})
            outcome = do_job(job, crawl.folder, time.time() if caller == "cron" else None)
            assert outcome.exit_code == 0, outcome.problems
            assert len(set(baidu.accepted[sent:]) & set(map(site.url, new))) == min(count, quota)
            if (day, hour) == (4, 4):  # The two that did not fit last night.
                assert baidu.quota == 7
        if caller == "schedule":
            crawl.clock.move_to(at(day, 23.85))
            push_backlog(settings)
        assert baidu.quota == 0
    assert len(set(baidu.accepted)) == len(baidu.accepted) == 70


def nightly_job(crawl, site, baidu):
    settings = SiteSettings(
        site=site.origin, output=crawl.output, state=str(crawl.state), workers=1
    )

    def night(day):
        """The exit code, and the paths that were pushed."""
        crawl.clock.move_to(at(day, 3))
        baidu.quota, baidu.accepted = 10, []
        outcome, state = do_job(settings, crawl.folder, time.time()), recall(settings.location)
        state.record(outcome, time.time())
        keep(settings.location, state)
        return outcome.exit_code, {url.removeprefix(site.origin) for url in baidu.accepted}

    return night


def test_a_held_run_spends_the_quota_on_published_pages_that_still_work(crawl, site, baidu):
    site.routes = articles(60)
    night = nightly_job(crawl, site, baidu)
    _code, pushed = night(0)
    left = [path for path in site.routes if path not in {"/", *pushed}]
    site.routes |= dict.fromkeys(left[:25], error(404)) | {"/new": page()}
    site.routes["/"] = page(*site.routes)
    code, pushed = night(1)
    assert (code, len(pushed)) == (3, 10)
    assert pushed <= set(left[25:])


@pytest.mark.parametrize(("status", "first_bad", "code"), [(404, 0, 3), (500, 10, 0)])
def test_a_run_pushes_no_page_that_it_saw_fail(crawl, site, baidu, status, first_bad, code):
    site.routes = articles(12)
    night = nightly_job(crawl, site, baidu)
    night(0)
    site.routes |= {f"/post/{number}": error(status) for number in range(first_bad, 12)}
    assert night(1) == (code, {"/"})


def test_a_lasting_challenge_stops_the_pushes(crawl, site, baidu):
    site.routes = articles(60)
    night = nightly_job(crawl, site, baidu)
    night(0)
    site.routes = dict.fromkeys(site.routes, challenge) | {"/": site.routes["/"]}
    assert [night(day) for day in (1, 3)][-1] == (3, set())


def test_a_failed_run_spends_the_quota_until_the_failure_has_lasted(crawl, site, baidu):
    working = articles(60)
    broken = {"/robots.txt": file("User-agent: *\nDisallow: /")}
    night = nightly_job(crawl, site, baidu)
    results = []
    for day, site.routes in enumerate([broken, working, broken, broken, broken, working]):
        code, pushed = night(day)
        results.append((code, len(pushed)))
    assert results == [(1, 0), (0, 10), (1, 10), (1, 10), (1, 0), (0, 10)]


HOURLY = range(24)


@pytest.mark.parametrize(
    ("earlier_days", "today", "spends_from"),
    [
        pytest.param([], [3.5], 3.5, id="the first run ever"),
        pytest.param([[15]], [3.5], 3.5, id="by hand, then nightly"),
        pytest.param([[3.5], [3.5, 22]], [3.5], 3.5, id="nightly, and once by hand"),
        pytest.param([range(15, 24)], HOURLY, 23, id="hourly since yesterday"),
        pytest.param([[3.5, 9, 18]], [3.5, 9, 18], 18, id="uneven times"),
        pytest.param([[9, 18.1]] * 2, [9, 18], 18, id="a start that drifts"),
        pytest.param([HOURLY, []], HOURLY, 0, id="after a day off"),
        pytest.param([[3], [3], *[HOURLY] * 5], [3], 3, id="a weekend"),
    ],
)
def test_crons_last_run_of_the_day_is_foreseen(
    published, sitecomb, earlier_days, today, spends_from
):
    site = SiteSettings(site="example.test", state=str(sitecomb.state))
    for day, hours in enumerate([*earlier_days, today]):
        spends = [h for h in hours if not holds_backlog(site, at(day, h), at(day, h) + 30)]
    assert spends[0] == spends_from


def test_a_scheduler_that_is_off_at_night_spends_the_quota_before(published, sitecomb):
    site = SiteSettings(site="example.test", state=str(sitecomb.state))
    holds = [[holds_backlog(site, None, at(day, hour)) for hour in (9, 17)] for day in (0, 1)]
    assert holds == [[True, True], [True, False]]


class Launcher:
    """Stands for the child processes. The first of the last pushes fails."""

    def __init__(self):
        self.stop, self.pushes = threading.Event(), []

    def run(self, site, push_only=False):
        if not push_only:
            return Outcome(site.quick, checked={Topic.CRAWL: None})
        self.pushes.append(datetime.now(BEIJING).strftime("%d %H:%M"))
        return Outcome(False, checked={Topic.PUSH: "500" if len(self.pushes) == 1 else None})


def test_the_scheduler_pushes_before_midnight_and_tries_again(tmp_path, monkeypatch):
    file, launcher, sleep = tmp_path / "sitecomb.toml", Launcher(), time.sleep
    file.write_text('[[sites]]\nsite = "example.test"\nstate = "kept"\nschedule = "0 3 * * *"\n')
    scheduler = Scheduler(file, launcher, lambda _line: None)
    moments = [at(0, 12), *(at(day, 23 + n / 60) + 1 for day in (0, 1) for n in range(45, 65))]

    def next_moment(_seconds):
        (entry,) = scheduler._entries.values()
        while not all(work.done() for work in (entry.work, entry.closing) if work):
            sleep(0.01)
        clock.move_to(moments.pop(0)) if moments else launcher.stop.set()

    monkeypatch.setattr("crawler.schedule.scheduler.time.sleep", next_moment)
    with time_machine.travel(at(0, 11), tick=False) as clock:
        scheduler.run(jobs=1)
    assert launcher.pushes == ["02 23:50", "02 23:52", "03 23:50"]
