"""What goes out: targets, headers, cookies, proxies."""

import asyncio

import pytest

from crawler.cli.model_options import flag
from crawler.config.options import parse_options
from crawler.errors import UsageError
from crawler.fetch.curl import Client
from crawler.fetch.messages import Request, TransportError
from crawler.fetch.network import check_network_options
from crawler.fetch.proxies import proxy_for
from crawler.fetch.transport_errors import explain
from tests.support.fetching import fetch, fetch_all, options_with
from tests.support.pages import error, page, redirect

TARGETS = ["/%e4%b8%ad/?q=%e4", "/plain", "/a%2Fb", "//twice", "/a/../b", "/?", "/p?a&b=[1]"]


def test_targets_go_out_as_spelt_on_one_connection(site):
    fetch_all(*map(site.url, TARGETS))
    assert site.targets == TARGETS
    assert len({visit.connection for visit in site.visits}) == 1


def test_targets_go_through_a_proxy_as_spelt(site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.origin)
    urls = [f"http://example.test{target}" for target in TARGETS]
    fetch_all(*urls, site.url("/%e4"))
    assert other_site.targets == urls
    assert site.targets == ["/%e4"]


def test_a_url_cannot_add_a_header(site):
    fetch(site.url("/a b\r\nX-Evil: 1\0中"))
    assert site.targets == ["/a%20b%0D%0AX-Evil:%201%00%E4%B8%AD"]


@pytest.mark.parametrize(
    ("no_proxy", "origin", "direct"),
    [
        ("*", "http://a.test", True),
        ("b.test, a.test", "https://www.a.test", True),
        (".a.test", "http://a.test", True),
        ("*.A.test", "http://m.a.test", True),
        ("a.test", "http://data.test", False),
        ("a.test:8080", "http://a.test:8080", True),
        ("a.test:8080", "http://a.test", False),
        ("192.0.2.0/24", "http://192.0.2.7:81", True),
        ("192.0.2.0/24", "http://198.51.100.7", False),
        ("::1", "http://[::1]:81", True),
        ("", "http://a.test", False),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, origin, direct):
    monkeypatch.setenv("http_proxy", "http://proxy.test")
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.test")
    monkeypatch.setenv("no_proxy", no_proxy)
    assert proxy_for(origin) == ("" if direct else "http://proxy.test")


@pytest.mark.parametrize(
    ("proxy", "url"),
    [
        ("http://me:hush@{dead}", "http://example.test/"),
        ("http://me:hush@{live}", "http://example.test/"),
        ("http://me:hush@{live}", "https://example.test/"),
        ("odd://me:hush@{live}", "http://example.test/"),
        ("http://me:hush@127.0.0.1:port", "http://example.test/"),
    ],
)
def test_a_failing_proxy_is_named_without_its_password(site, dead_origin, monkeypatch, proxy, url):
    site.fallback = error(407)
    monkeypatch.setenv("all_proxy", proxy.format(dead=dead_origin[7:], live=site.origin[7:]))
    response = fetch(url)
    assert response.transport_error is TransportError.PROXY
    assert "hush" not in explain(response, url)


def test_default_headers(site):
    fetch(site.url("/"))
    headers = site.visits[0].headers
    assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
    assert headers["User-Agent"].startswith("Mozilla/5.0 (compatible; sitecomb/")


def test_secrets_go_with_trusted_requests_only(site):
    site.routes["/"] = page(headers={"Set-Cookie": "theirs=1"})
    requests = [Request(site.url("/"), trusted=trusted) for trusted in (True, False, True)]
    secrets = {"header": ["X-Pass: open", "Cookie: mine=2", "X-Empty:"], "auth": "me:p:w"}
    fetch_all(*requests, user_agent="comb", **secrets)
    _first, untrusted, trusted = (visit.headers for visit in site.visits)
    assert (trusted["X-Pass"], trusted["X-Empty"]) == ("open", "")
    assert trusted["Authorization"] == "Basic bWU6cDp3"
    assert trusted.get_all("Cookie") == ["mine=2"]
    assert (untrusted["X-Pass"], untrusted["Authorization"]) == (None, None)
    assert (untrusted["Cookie"], untrusted["User-Agent"]) == (None, "comb")


@pytest.mark.parametrize(
    ("value", "sent"),
    [('W/"a b"', True), ('"caf\xe9"', True), ('"a"\r\nX-Evil: 1', False), ('"a"\n"b"', False)],
)
def test_validators_go_as_given_or_not_at_all(site, value, sent):
    fetch_all(Request(site.url("/"), etag=value, last_modified=value), site.url("/"))
    first, second = (visit.headers for visit in site.visits)
    assert first["If-None-Match"] == first["If-Modified-Since"] == (value if sent else None)
    assert first["X-Evil"] is second["If-None-Match"] is None


def test_a_redirect_is_not_followed(site):
    site.routes["/"] = redirect("/there")
    response = fetch(site.url("/"))
    assert (response.status, response.headers["location"], site.targets) == (301, "/there", ["/"])


def test_only_http_is_spoken(tmp_path):
    (tmp_path / "local.html").write_text("<html>")
    response = fetch(Request((tmp_path / "local.html").as_uri(), document=True))
    assert response.transport_error and not response.body


def test_resolve(site):
    fetch(f"http://staging.test:{site.port}/", resolve=[f"staging.test:{site.port}:127.0.0.1"])
    assert site.visits[0].headers["Host"] == f"staging.test:{site.port}"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"header": ["hush"]}, "--header"),
        ({"header": ["A: hush\r\nB: 1"]}, "--header"),
        ({"header": ["A b: hush"]}, "--header"),
        ({"header": ["Accept-Encoding: hush"]}, "Accept-Encoding"),
        ({"auth": "hush"}, "--auth"),
        ({"auth": "a:hush", "header": ["authorization: hush"]}, "--auth"),
        ({"user_agent": "a\nb"}, "--user-agent"),
        ({"resolve": ["a.test:127.0.0.1"]}, "--resolve"),
        ({"resolve": ["a.test:80:b.test"]}, "--resolve"),
        ({"resolve": ["a.test:99999:127.0.0.1"]}, "--resolve"),
        ({"ca_file": "absent.pem"}, "--ca-file"),
        ({"ca_file": __file__}, "--ca-file"),
    ],
)
def test_malformed_options_are_refused_without_their_secret(options, named):
    with pytest.raises(UsageError, match=named) as caught:
        check_network_options(parse_options({"site": "a.test", **options}, spell=flag))
    assert "hush" not in str(caught.value)


def test_cancelling_and_closing_end_requests(site):
    site.routes = {"/slow": page(delay=60), "/": page()}

    async def run():
        client = Client(options_with())
        cancelled, left = (client.fetch(Request(site.url("/slow"))) for _ in range(2))
        await asyncio.to_thread(site.wait_for_visits, 2)
        cancelled.cancel()
        response = await client.fetch(Request(site.url("/")))
        await client.close()
        await asyncio.wait([left])
        return response.status, left.cancelled()

    assert asyncio.run(run()) == (200, True)
