"""What is obeyed when /robots.txt gives something else, or redirects."""

import pytest

from crawler.fetch.addresses import is_private
from tests.support.pages import error, file, page, redirect

RULES = file("User-agent: *\nDisallow: /private")
ROUTES = {"/": page("/private"), "/private": page()}
CHALLENGE = "<html><title>安全验证</title><pre>\nUser-Agent: Mozilla/5.0\n</pre></html>"

NO_ROBOTS_TXT = {
    "page": file(CHALLENGE, "text/html"),
    "page_as_text": file(CHALLENGE),
    "json": file('{"code": 403}', "application/json"),
    "words": file("Access denied\nAllow cookies"),
    "blank_page": file("", "text/html"),
    "202": error(202),
    "401": error(401),
    "405": error(405),
    "412": error(412),
    "redirect_to_a_page": redirect("/", 302),
    "redirect_to_404": redirect("/captcha?back=/robots.txt", 302),
    "redirect_to_itself": redirect("/robots.txt", 302),
}
ALLOW_ALL = {
    "404": error(404),
    "410": error(410),
    "empty": file(""),
    "comment": file("\ufeff# 全部允许\r\n"),
    "no_rule": file("User-agent: *\n"),
    "sitemap_only": file("Host: example.test\nSitemap: /sitemap.xml"),
    "as_html": file("<br>Notice: in index.php\nUser-agent: *\nDisallow:", "text/html"),
}


@pytest.mark.parametrize("name", [*NO_ROBOTS_TXT, *ALLOW_ALL])
def test_only_a_true_answer_replaces_the_last_good_copy(site, crawl, name):
    site.routes = ROUTES | {"/robots.txt": RULES}
    crawl()
    site.routes["/robots.txt"] = (NO_ROBOTS_TXT | ALLOW_ALL)[name]
    for _night in range(2):
        warnings = crawl(1).warnings
        assert ("/private" in site.targets) == (name in ALLOW_ALL)
        assert any("last good copy" in each for each in warnings) == (name in NO_ROBOTS_TXT)


@pytest.mark.parametrize("name", ["page", "401", "redirect_to_itself"])
def test_with_no_good_copy_everything_is_allowed(site, crawl, name):
    site.routes = ROUTES | {"/robots.txt": NO_ROBOTS_TXT[name]}
    crawl()
    assert crawl.listed() == {"/", "/private"}


def test_another_host_is_followed_without_secrets(site, other_site, crawl):
    def gated(visit):
        if "pass=1" in visit.headers["Cookie"]:
            return redirect(other_site.url("/rules"))
        return redirect("/robots.txt", 302, {"Set-Cookie": "pass=1"})

    site.routes = ROUTES | {"/robots.txt": gated}
    other_site.routes["/rules"] = redirect("/robots.txt", 302, {"Set-Cookie": "theirs=1"})
    other_site.routes["/robots.txt"] = RULES
    crawl(auth="me:pw", header=["X-Pass: open", "Cookie: mine=1"])
    assert crawl.listed() == {"/"}
    assert other_site.targets == ["/rules", "/robots.txt"]
    for visit in other_site.visits:
        assert not {"Authorization", "X-Pass", "Cookie"} & set(visit.headers)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("route", ["proxy", "resolve", "all_by_proxy"])
def test_a_public_site_cannot_redirect_to_a_private_address(
    site, other_site, crawl, monkeypatch, route, host
):
    """The site is public by its name; both servers are on loopback."""
    target = f"http://{host}:{other_site.port}/robots.txt"
    origin, options = "http://public.test", {}
    if route == "resolve":
        origin = f"http://public.test:{site.port}"
        options = {"resolve": [f"public.test:{site.port}:127.0.0.1"]}
        monkeypatch.setenv("no_proxy", "*")
    elif route == "all_by_proxy":
        monkeypatch.delenv("no_proxy")
    prefix = "" if route == "resolve" else origin
    site.routes = {prefix + "/": page(), prefix + "/robots.txt": redirect(target)}
    summary = crawl(site=origin, **options)
    assert not other_site.visits
    assert target not in site.targets
    assert any("private address" in each for each in summary.warnings)


@pytest.mark.parametrize(
    ("private", "hosts"),
    [
        (True, "127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.100.0.1"),
        (True, "224.0.0.1 [::1] :: fe80::1%eth0 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1"),
        (True, "64:ff9b::10.0.0.1 2002:c0a8:101:: localhost. a.localhost nas db.internal"),
        (False, "1.2.4.8 172.32.0.1 [2400:3200::1] ::ffff:1.2.4.8 64:ff9b::1.2.4.8 example.com"),
    ],
)
def test_which_addresses_are_private(private, hosts):
    assert [host for host in hosts.split() if is_private(host) is not private] == []
