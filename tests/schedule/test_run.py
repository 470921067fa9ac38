"""`sitecomb run` and `sitecomb status`, as real processes."""

import signal
import sys
import time

import time_machine

from crawler.cli import main
from tests.support.pages import articles, error, file, page
from tests.support.stand_ins import challenge


def python(code):
    return [sys.executable, "-c", code]


def test_a_night_publishes_uploads_and_pushes_and_the_next_is_quiet(
    sitecomb, site, configure, webhook, baidu, indexnow
):
    site.routes = articles(11)
    upload = python(
        "import os, sys; names = sorted(os.listdir(os.environ['SITECOMB_OUTPUT']));"
        "print(*names, sys.argv[1], os.getenv('SITECOMB_BAIDU_TOKEN'), file=open('log', 'a'))"
    )
    configure({"server": site, "after_publish": [*upload, "$HOME;*"]})
    first = sitecomb.run("run", "--json")
    assert first.json["listed"] == 12
    assert first.json["sites"][0]["problems"] == {}
    assert (sitecomb.folder / "log").read_text() == f"{indexnow.key}.txt sitemap.xml $HOME;* None\n"
    assert (len(baidu.accepted), len(indexnow.accepted)) == (10, 0)
    (notice,) = webhook.notices
    assert site.url("/sitemap.xml") in notice["message"]

    assert "2 waiting" in sitecomb.run("run").stdout
    assert len(webhook.notices) == 1
    (status,) = sitecomb.run("status", "--json").json["sites"]
    assert (status["condition"], status["listed"]) == ("ok", 12)
    assert status["backlog"] == {"baidu": 2, "indexnow": 0}


def test_a_failing_site_stops_no_other_and_its_notice_is_not_lost(
    sitecomb, site, dead_origin, configure, webhook
):
    site.routes = articles(2)
    configure({"site": dead_origin}, {"server": site})
    working, webhook.fallback = webhook.fallback, error(503)
    assert "will be sent later" in sitecomb.run("run", code=1).stderr
    assert (sitecomb.folder / "www1/sitemap.xml").exists()
    said = sitecomb.run("status", code=1).stdout
    assert all(words in said for words in (": failing", ": ok", "Notices not yet sent: 1"))

    webhook.fallback = working
    sitecomb.run("run", code=1)
    assert (len(webhook.titles("failed")), len(webhook.titles("registered"))) == (1, 1)


def test_a_hold_is_told_and_queues_no_push_until_it_is_accepted(
    sitecomb, site, configure, webhook, baidu
):
    site.routes = articles(20)
    configure({"server": site})
    sitecomb.run("run")
    site.routes, baidu.quota = articles(2) | {"/": page("/post/0", "/post/1", "/new")}, 10
    site.routes["/new"] = page()
    sitecomb.run("run", code=3)
    assert site.url("/new") not in baidu.accepted
    assert ": held back" in sitecomb.run("status", code=1).stdout

    command = webhook.notices[-1]["message"].rpartition("sitecomb ")[2].split()
    assert command[-1] == "--accept-changes"
    baidu.quota = 10
    sitecomb.run(*command)
    assert site.url("/new") in baidu.accepted
    sitecomb.run("status")


def test_a_firewalls_challenge_is_not_offered_for_publishing(sitecomb, site, configure, webhook):
    site.routes = articles(20)
    configure({"server": site})
    sitecomb.run("run")
    site.routes |= dict.fromkeys(site.routes, challenge)
    sitecomb.run("run", code=3)
    said = webhook.notices[-1]["message"]
    assert "firewall" in said
    assert "--accept-changes" not in said


def test_what_fails_after_publishing_is_told_without_its_secrets(
    sitecomb, site, other_site, configure, webhook, baidu
):
    site.routes = articles(1)
    other_site.fallback = file("an older sitemap")
    (sitecomb.folder / "token").write_text("wrong-s3cret\n")
    secrets = {"auth": "me:s3cret", "header": "X-Pass: s3cret", "token_file": "token"}
    failing = python("raise SystemExit(7) # s3cret")
    configure({"server": site, "public_url": other_site.origin, "after_publish": failing} | secrets)
    said = sitecomb.run("run", code=1).text + sitecomb.run("status", code=1).text
    assert "exit code 7" in said
    assert f"{other_site.url('/sitemap.xml')} is not the file that was written" in said
    assert len(webhook.titles("after_publish")) == len(webhook.titles("push")) == 1

    assert site.visits_to("/")[0].headers["X-Pass"] == "s3cret"
    assert not {"X-Pass", "Authorization"} & set(other_site.visits[0].headers)
    assert "s3cret" not in said + str(webhook.notices)
    kept = [path for path in (sitecomb.folder / "kept").rglob("*") if path.is_file()]
    assert [path for path in kept if b"s3cret" in path.read_bytes()] == []


def test_a_lost_token_file_does_not_stop_the_sitemap(sitecomb, site, configure, webhook):
    site.routes = articles(1)
    configure({"server": site, "token_file": "gone.txt"})
    assert "gone.txt" in sitecomb.run("run", code=1).stdout
    assert sitecomb.listed() == {"/", "/post/0"}
    assert webhook.titles("push")


def test_a_killed_child_is_told(sitecomb, site, configure, webhook):
    site.routes = articles(1)
    kill_the_job = python("import os; os.kill(os.getppid(), 9)")
    configure({"server": site, "after_publish": kill_the_job})
    assert "ended abruptly" in sitecomb.run("run", code=1).stdout
    assert webhook.titles("failed")
    assert ": failing" in sitecomb.run("status", code=1).stdout


def test_a_second_run_finds_the_site_busy_and_ctrl_c_is_no_failure(
    sitecomb, site, configure, webhook
):
    site.routes = articles(300, delay=0.5)
    configure({"server": site})
    first = sitecomb.start("run")
    site.wait_for_visits(5)
    sitecomb.run("run", code=4)
    assert "under way" in sitecomb.run("status").stdout
    first.send_signal(signal.SIGINT)
    sitecomb.finish(first, 130)
    assert not webhook.visits


def test_a_site_is_overdue_when_its_run_does_not_come(sitecomb, configure, capsys):
    configure({"site": "example.test", "schedule": "@hourly"})
    line = ["status", "--config", str(sitecomb.folder / "sitecomb.toml")]
    assert main(line) == 0
    with time_machine.travel(time.time() + 2 * 3600):
        assert main(line) == 1
    assert "example.test: overdue" in capsys.readouterr().out
    assert not (sitecomb.folder / "kept").exists()
