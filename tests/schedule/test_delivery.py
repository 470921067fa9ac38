"""apprise's own plugins, against stand-ins on loopback."""

import json
import re
import socket
from configparser import ConfigParser
from pathlib import Path

import pytest
from pydantic import SecretStr

from crawler.errors import UsageError
from crawler.schedule.delivery import _service, deliver
from crawler.schedule.state import Notice
from tests.support.site import Answer

GUIDE = (Path(__file__).parents[2] / "docs/scheduling.md").read_text(encoding="utf-8")
ROBOTS = ["dingtalk://0123abcd", "wecombot://0123-abcd", "feishu://0123-abcd"]


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a notice was about to go to {host}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


class Robot:
    """Like the real ones, it refuses with status 200 and a code."""

    def __init__(self):
        self.texts = []
        self.refuses = lambda text: len(text.encode()) > 2048

    def __call__(self, visit):
        call = json.loads(visit.body)
        text = call["text"]["content"] if "text" in call else call["content"]["text"]
        code = 40058 if self.refuses(text) else 0
        self.texts += [] if code else [text]
        return Answer(json.dumps({"errcode": code, "code": code}))


@pytest.fixture
def robot(site, monkeypatch):
    for address in ROBOTS:
        plugin = type(_service(SecretStr(address))[0])
        monkeypatch.setattr(plugin, "notify_url", site.url("/robot"))
        monkeypatch.setattr(plugin, "request_rate_per_sec", 0)
    site.fallback = Robot()
    return site.fallback


@pytest.mark.parametrize("address", ROBOTS)
def test_a_refused_notice_waits_and_blocks_no_other(robot, address):
    outbox = {word: Notice(title="sitecomb", body=word) for word in ("first", "second")}
    robot.refuses = lambda text: "first" in text
    assert deliver(outbox, (SecretStr(address),)) == [1]
    assert list(outbox) == ["first"]

    robot.refuses = lambda _text: False
    assert deliver(outbox, (SecretStr(address),)) == []
    assert [text.split()[-1] for text in robot.texts] == ["second", "first"]


def test_a_notice_over_wecoms_limit_arrives_in_parts_with_its_lines_whole(robot):
    lines = [f"请登记：https://example.test/sitemap-{number}.xml" for number in range(120)]
    outbox = {"files": Notice(title="sitecomb：新文件", body="\n".join(lines))}
    assert deliver(outbox, (SecretStr("wecombot://0123-abcd"),)) == []
    assert len(robot.texts) > 1
    assert "\n".join(robot.texts).split() == ["sitecomb：新文件", *lines]


def test_an_apprise_that_cannot_tell_a_refusal_is_not_used(monkeypatch):
    monkeypatch.setattr("apprise.__version__", "1.9.4")
    with pytest.raises(UsageError, match="notify extra"):
        _service(SecretStr(ROBOTS[0]))


def mail_settings(address):
    (mail,) = _service(SecretStr(address))
    return mail.smtp_host, mail.port, mail.secure_mode, mail.user


@pytest.mark.parametrize("query", ["", "smtp=smtp.163.com&"])
def test_a_providers_preset_holds_even_if_its_server_is_named(query):
    address = f"mailtos://me:s3cret@163.com?{query}to=you@example.test"
    assert mail_settings(address) == ("smtp.163.com", 465, "ssl", "me@163.com")


def test_the_documented_mail_addresses_log_in_as_their_servers_expect():
    assert [*map(mail_settings, re.findall(r"`(mailtos://[^`]+)`", GUIDE))] == [
        ("smtp.163.com", 465, "ssl", "USER@163.com"),
        ("smtp.example.com", 465, "ssl", "USER@example.com"),
    ]


def test_the_documented_unit_outlives_a_run_that_is_killed_for_memory():
    unit = ConfigParser()
    unit.read_string(re.search(r"```ini\n(.*?)```", GUIDE, re.DOTALL)[1])
    assert unit["Service"]["OOMPolicy"] == "continue"
