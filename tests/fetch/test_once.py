import signal
import subprocess
import sys

import pytest

from crawler.fetch.messages import TransportError
from crawler.fetch.once import fetch_once
from tests.support.fetching import options_with
from tests.support.pages import file, page, redirect
from tests.support.site import Answer


def test_any_body_is_kept(site):
    site.routes = {"/%E4%B8%AD": file(b"\x1f\x8b", "application/gzip"), "/no": Answer("{}", 400)}
    assert fetch_once(site.url("/中")).body == b"\x1f\x8b"
    assert fetch_once(site.url("/no")).body == b"{}"


@pytest.mark.parametrize("body", [b"", b"a\0b", bytes(2 << 20)], ids=len)
def test_post(site, body):
    site.routes["/"] = redirect("/again", 307)
    response = fetch_once(site.origin, body=body, headers={"Content-Type": "a/b"}, follow=True)
    [visit] = site.visits
    assert (response.status, visit.method, visit.body) == (307, "POST", body)
    assert visit.headers.get_all("Content-Type") == ["a/b"]
    assert visit.headers["Content-Length"] == str(len(body))


def test_redirects_are_followed_within_the_host_only(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.origin)
    site.routes = {
        "http://a.test/": redirect("//www.a.test/\xe4"),
        "http://www.a.test/%E4": redirect("http://b.test/", 302),
        "http://a.test/port": redirect("http://a.test:81/"),
        "http://a.test/loop": redirect("/loop"),
    }
    assert fetch_once("http://a.test/").status == 301
    assert fetch_once("http://a.test/", follow=True).status == 302
    assert fetch_once("http://a.test/port", follow=True).status == 301
    assert fetch_once("http://a.test/loop", follow=True).status == 301
    assert set(site.targets) == set(site.routes)
    assert len(site.visits_to("http://a.test/loop")) == 11


def test_a_password_does_not_follow_a_redirect_out_of_https(nginx, site, monkeypatch):
    server = nginx(names=["a.test"], directives="return 301 http://a.test:$server_port/;")
    monkeypatch.setenv("http_proxy", site.origin)
    place = f"a.test:{server.tls_port}"
    options = options_with(auth="me:pw", ca_file=server.ca_file, resolve=[f"{place}:127.0.0.1"])
    fetch_once(f"https://{place}/", follow=True, options=options)
    fetch_once(f"http://{place}/", options=options)
    assert [visit.headers["Authorization"] for visit in site.visits] == [None, "Basic bWU6cHc="]


def test_faults(site, dead_origin):
    site.fallback = page(delay=60)
    assert fetch_once(dead_origin).transport_error is TransportError.REFUSED
    assert fetch_once(site.origin, timeout=0.2).transport_error is TransportError.TIMEOUT
    assert fetch_once("http://[oops/").transport_error is TransportError.DNS


def test_it_is_light_and_yields_to_ctrl_c(site):
    site.fallback = page(delay=600)
    script = (
        "import sys\nfrom crawler.fetch.once import fetch_once\n"
        "try: fetch_once(sys.argv[1], timeout=600)\n"
        "except KeyboardInterrupt: print({'scrapy', 'pydantic'} & set(sys.modules))"
    )
    with subprocess.Popen([sys.executable, "-c", script, site.origin], stdout=-1) as process:
        site.wait_for_visits(1)
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().strip() == b"set()"
