"""The real scheduler process, on schedules counted in seconds."""

import json
import signal
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.pages import articles, error, page

EVERY_SECOND = "* * * * * *"
YEARLY = "0 0 1 1 *"


class Scheduler:
    def __init__(self, sitecomb):
        self.sitecomb = sitecomb
        self.file = sitecomb.folder / "scheduler.log"

    def start(self):
        with self.file.open("a") as log:
            self.process = self.sitecomb.start("schedule", stderr=log)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.sitecomb.finish(self.process)
        assert "Traceback" not in self.file.read_text()

    def count(self, words):
        return self.file.read_text().count(words)


@pytest.fixture
def scheduler(sitecomb):
    runner = Scheduler(sitecomb)
    yield runner
    # A kill would leave its children behind.
    runner.process.terminate()
    runner.process.wait()


def test_two_sites_through_a_new_page_a_failure_and_a_restart(
    sitecomb, site, other_site, configure, scheduler, until, baidu, indexnow, webhook
):
    site.routes, other_site.routes = articles(3), {"/": error(404)}
    configure(
        {"server": site}, {"server": other_site}, schedule=YEARLY, quick_schedule=EVERY_SECOND
    )
    scheduler.start()
    until(lambda: scheduler.count("4 URLs listed") and webhook.titles("failed"))

    site.routes |= {"/": page("/post/0", "/post/1", "/post/2", "/new"), "/new": page()}
    until(lambda: site.url("/new") in baidu.accepted and site.url("/new") in indexnow.accepted)
    scheduler.stop()
    conditions = [
        each["condition"] for each in sitecomb.run("status", "--json", code=1).json["sites"]
    ]
    assert conditions == ["ok", "failing"]

    site.routes |= {"/": page("/post/0", "/post/1", "/post/2", "/new", "/later"), "/later": page()}
    ticks = scheduler.count(f"{other_site.port}: A quick run starts")
    scheduler.start()
    until(lambda: site.url("/later") in baidu.accepted)
    until(lambda: scheduler.count(f"{other_site.port}: A quick run starts") > ticks + 1)
    scheduler.stop()

    assert len(baidu.accepted) == len(set(baidu.accepted))
    assert sitecomb.listed() == set(site.routes)
    assert scheduler.count("A full run starts") == 2
    assert len(webhook.notices) == 2
    assert str(other_site.port) in webhook.titles("failed")[0]
    assert str(site.port) in webhook.titles("registered")[0]
    assert not scheduler.count(baidu.token)
    assert not scheduler.count(webhook.secret)


def test_missed_ticks_come_to_one_run(sitecomb, site, configure, scheduler, until):
    site.routes = articles(1)
    hour = (datetime.now(UTC).hour + 12) % 24
    configure({"server": site}, schedule=f"0 {hour} * * *", timezone="UTC")
    sitecomb.run("run")
    (scheduler_state,) = sitecomb.folder.glob("kept/*/schedule.json")
    long_ago = dict.fromkeys(("ended_at", "full_ended_at"), time.time() - 9 * 86400)
    scheduler_state.write_text(json.dumps(json.loads(scheduler_state.read_text()) | long_ago))
    assert ": overdue" in sitecomb.run("status", code=1).stdout

    scheduler.start()
    until(lambda: scheduler.count("URLs listed"))
    assert ": ok" in sitecomb.run("status").stdout
    scheduler.stop()
    assert scheduler.count("run starts") == 1


def test_a_slow_run_is_not_overlapped_and_goes_on_after_sigterm(
    sitecomb, site, configure, scheduler, until, webhook
):
    site.routes = articles(200, delay=0.5)
    configure({"server": site, "auth": "me:s3cret"}, schedule=EVERY_SECOND)
    scheduler.start()
    site.wait_for_visits(40)
    for task in Path(f"/proc/{scheduler.process.pid}/task").glob("*"):
        for child in (task / "children").read_text().split():
            assert b"s3cret" not in Path(f"/proc/{child}/cmdline").read_bytes()
    scheduler.stop()
    assert scheduler.count("run starts") == scheduler.count("Interrupted") == 1
    assert not webhook.visits

    site.routes = articles(200)
    configure({"server": site}, schedule=YEARLY)
    scheduler.start()
    until(lambda: scheduler.count("201 URLs listed"))
    assert len(site.visits_to("/post/0")) == 1


def test_an_edit_is_followed_and_a_mistake_in_it_stops_nothing(
    site, other_site, configure, scheduler, until
):
    site.routes, other_site.routes = articles(1), articles(2)
    configure({"server": site}, schedule=EVERY_SECOND)
    scheduler.start()
    until(lambda: scheduler.count("run starts"))
    configure({"server": site}, shedule=EVERY_SECOND)
    until(lambda: scheduler.count("did you mean schedule?"))
    runs = scheduler.count("run starts")
    until(lambda: scheduler.count("run starts") > runs)

    configure({"server": site}, {"server": other_site}, schedule=YEARLY)
    until(lambda: scheduler.count("3 URLs listed"))


def test_unusable_state_is_told_once(sitecomb, site, configure, scheduler, until, webhook):
    (sitecomb.folder / "kept").write_text("a file, where a folder is needed")
    configure({"server": site}, schedule=EVERY_SECOND)
    scheduler.start()
    until(lambda: scheduler.count("run starts") > 2)
    assert len(webhook.titles("failed")) == 1
