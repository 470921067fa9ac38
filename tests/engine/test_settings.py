"""Scrapy's settings are obeyed, or refused by name."""

import pytest

from crawler.config.options import parse_options
from crawler.engine.launch import load_settings
from crawler.engine.settings_check import obey
from crawler.errors import UsageError
from tests.support.pages import articles


def options_under(values, **chosen):
    settings = load_settings()
    settings.setdict(values, "cmdline")
    return obey(settings, parse_options({"site": "example.test", **chosen}), chosen)


@pytest.mark.parametrize(
    ("values", "option", "expected"),
    [
        ({"USER_AGENT": "Mine/1"}, "user_agent", "Mine/1"),
        ({"DOWNLOAD_DELAY": "0.25"}, "rate", 4),
        ({"DOWNLOAD_DELAY": 0}, "rate", None),
        ({"CONCURRENT_REQUESTS": "16"}, "concurrency", 16),
        ({"CONCURRENT_REQUESTS": 3, "CONCURRENT_REQUESTS_PER_DOMAIN": 5}, "concurrency", 3),
        ({"DOWNLOAD_TIMEOUT": "5"}, "timeout", 5),
        ({"CLOSESPIDER_PAGECOUNT": "7"}, "max_pages", 7),
        ({"CLOSESPIDER_PAGECOUNT": "0"}, "max_pages", None),
        ({"CLOSESPIDER_TIMEOUT": 90}, "max_time", 90),
        ({"ROBOTSTXT_USER_AGENT": "Baiduspider"}, "robots_as", "Baiduspider"),
    ],
)
def test_a_setting_becomes_its_option(values, option, expected):
    assert getattr(options_under(values), option) == expected


def test_an_option_outranks_its_setting():
    assert options_under({"CONCURRENT_REQUESTS": 2}, concurrency=8).concurrency == 8


def test_settings_that_say_what_is_so_already_are_accepted():
    values = {
        "ROBOTSTXT_OBEY": "True",
        "COOKIES_ENABLED": "False",
        "AUTOTHROTTLE_ENABLED": 0,
        "DOWNLOADER_MIDDLEWARES": {},
        "DEPTH_LIMIT": "0",
        "MY_PIPELINES_OWN": 1,
    }
    assert options_under(values) == options_under({})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ROBOTSTXT_OBEY", "False"),
        ("AUTOTHROTTLE_ENABLED", "1"),
        ("TELNETCONSOLE_ENABLED", True),
        ("HTTPCACHE_ENABLED", True),
        ("JOBDIR", "jobs"),
        ("DEPTH_LIMIT", "2"),
        ("RETRY_TIMES", "0"),
        ("CLOSESPIDER_ITEMCOUNT", 5),
        ("CONCURRENT_REQUESTS_PER_IP", 1),
        ("HTTPAUTH_PASS", "s3cret"),
        ("DOWNLOADER_MIDDLEWARES", '{"mine.Proxy": 1}'),
        ("SPIDER_MIDDLEWARES", {"mine.Depth": 1}),
        ("SCHEDULER", "scrapy.core.scheduler.Scheduler"),
        ("ITEM_PIPELINES", {"crawler.pipelines.save.SavePipeline": None}),
        ("ITEM_PIPELINES", {"crawler.pipelines.save.SavePipeline": 1}),
        ("DOWNLOAD_DELAY", "soon"),
        ("DOWNLOAD_DELAY", "-1"),
        ("CONCURRENT_REQUESTS", "0"),
        ("USER_AGENT", "two\r\nlines"),
    ],
)
def test_any_other_is_refused_by_name(name, value):
    with pytest.raises(UsageError, match=name) as raised:
        options_under({name: value})
    assert "s3cret" not in str(raised.value)


def test_the_site_sees_the_settings(scrapy, site):
    site.routes = articles(6, delay=0.05)
    headers = '-sDEFAULT_REQUEST_HEADERS={"X-Mine": "1"}'
    scrapy("-sUSER_AGENT=Mine/1", "-sCONCURRENT_REQUESTS=1", headers)
    sent = {(visit.headers["User-Agent"], visit.headers["X-Mine"]) for visit in site.visits}
    assert (sent, site.most_in_flight) == ({("Mine/1", "1")}, 1)


@pytest.mark.parametrize(
    "setting", ["JOBDIR=jobs", 'ITEM_PIPELINES={"no.Such": 1}', "TWISTED_REACTOR_ENABLED=1"]
)
def test_a_refusal_is_exit_2_before_any_request(scrapy, site, setting):
    said = scrapy("-s", setting, code=2).text
    assert setting.partition("=")[0] in said
    assert "Traceback" not in said
    assert not site.visits


def test_the_sitecomb_command_treats_a_settings_module_alike(crawl, site, customise):
    site.routes = articles(1)
    customise("USER_AGENT = 'Mine/1'")
    crawl()
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"Mine/1"}
    customise("HTTPCACHE_ENABLED = True")
    with pytest.raises(UsageError, match="HTTPCACHE_ENABLED"):
        crawl()
