"""The addresses here are only asked about, at the test's own resolver."""

import pytest

from crawler.errors import UsageError
from crawler.logs import read, verify
from crawler.logs.wording import trouble_lines

REAL, OTHER = "220.181.108.75", "45.1.2.3"
DAY = 86_400


@pytest.fixture(autouse=True)
def _baidu(resolver):
    resolver.name(REAL, "baiduspider-220-181-108-75.crawl.baidu.com")


def test_both_directions_must_agree_on_the_engine_that_was_named(logs, resolver):
    resolver.name("2001:4860:4801::1", "crawl-1.GoogleBot.com")
    resolver.name("40.77.167.1", "msnbot-1.search.msn.com")
    resolver.name("45.0.0.1", "forged.crawl.baidu.com", forward=REAL)
    resolver.name("45.0.0.2", "unknown.crawl.baidu.com", forward=None)
    resolver.name("45.0.0.3", "crawl.notbaidu.com")
    resolver.name("45.0.0.4", "crawl.baidu.com.example.test")
    resolver.name("45.0.0.5", "5.bc.googleusercontent.com")
    false = ["40.77.167.1", "10.0.0.1", "-", *(f"45.0.0.{n}" for n in (1, 2, 3, 4, 6))]
    logs.read(
        *(logs.line("/", address=address) for address in [REAL, f"::ffff:{REAL}", *false]),
        logs.line("/", agent=logs.google, address="2001:4860:4801::1"),
        logs.line("/", agent=logs.google, address="45.0.0.5"),
        logs.line("/", agent=logs.bing, address="40.77.167.1"),
        trust=False,
    )
    assert [each.visits for each in logs.overview.engines.values()] == [2, 1, 1]
    assert (logs.reading.unverified, logs.overview.nothing_verifies) == (9, False)
    assert "1.0.0.10.in-addr.arpa." not in resolver.asked


def test_answers_are_remembered_for_a_while(logs, resolver):
    def ask(ago):
        resolver.asked.clear()
        logs.read(*(logs.line("/", ago=ago, address=each) for each in (REAL, OTHER)), trust=False)
        return len(resolver.asked)

    assert [ask(1), ask(2)] == [3, 0]
    logs.nightly.clock.shift(31 * DAY)
    assert ask(3) == 3


@pytest.mark.parametrize("outage", ["failing", "silent"])
def test_an_outage_loses_nothing_even_if_the_log_is_gone(logs, resolver, monkeypatch, outage):
    resolver.mode = outage
    with monkeypatch.context() as patch:
        patch.setattr(verify, "_SECONDS_A_QUERY", 0.1)
        logs.read(logs.line("/", address=REAL), logs.line("/", address=OTHER), trust=False)
        logs.file.write_text("")
        logs.nightly.clock.shift(20 * DAY)
        assert logs.read(trust=False).visits == 0
    assert logs.reading.pending == 2
    assert "no answer" in "".join(trouble_lines(logs.overview))
    resolver.mode = "up"
    assert (logs.read(trust=False).fetched, logs.reading.pending) == (1, 0)


def test_lines_with_no_room_to_wait_are_read_again(logs, resolver, monkeypatch):
    monkeypatch.setattr(read, "_MOST_PENDING", 3)
    resolver.mode = "failing"
    logs.append(*(logs.line("/", ago=n, address=REAL) for n in range(8)))
    for _again in range(2):
        logs.read(trust=False)
        assert (logs.reading.pending, len(logs.table("pending_visits"))) == (8, 3)
    resolver.mode = "up"
    assert logs.read(trust=False).visits == 8


def test_queries_run_side_by_side_until_the_time_is_spent(logs, resolver, monkeypatch):
    monkeypatch.setattr(verify, "_SECONDS_IN_ALL", 1)
    resolver.mode = "silent"
    logs.read(*(logs.line("/", address=f"45.0.0.{n}") for n in range(200)), trust=False)
    assert 1 < len(set(resolver.asked)) < 100
    assert logs.reading.pending == 200


def test_an_address_that_alone_never_gets_an_answer_is_given_up(logs, resolver):
    resolver.broken.add("3.2.1.45.in-addr.arpa.")
    logs.read(logs.line("/", address=OTHER), trust=False)
    logs.nightly.clock.shift(8 * DAY)
    logs.read(logs.line("/", address=REAL), trust=False)
    assert logs.reading.pending == 0


def test_a_resolver_that_knows_nobody_is_not_believed_for_good(logs, resolver):
    records, resolver.records = resolver.records, {}
    assert logs.read(logs.line("/", address=REAL), trust=False).visits == 0
    resolver.records = records
    assert logs.read(trust=False).visits == 1


def test_behind_a_cdn_it_says_so_and_trust_recovers_the_lines(logs):
    logs.read(logs.line("/", address=OTHER), trust=False)
    assert "--trust-agent" in "".join(trouble_lines(logs.overview))
    assert (logs.read().visits, logs.overview.nothing_verifies) == (1, False)


def test_a_wrong_resolver_is_a_usage_error(logs, monkeypatch):
    monkeypatch.setenv("SITECOMB_DNS_SERVER", "127.0.0.1:x")
    with pytest.raises(UsageError, match="SITECOMB_DNS_SERVER"):
        logs.read(logs.line("/", address=REAL), trust=False)
