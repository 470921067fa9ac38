"""Cookies: none is sent, except the one that a gate demands."""

import itertools
from http.cookies import SimpleCookie
from urllib.parse import quote, unquote

import pytest

from tests.support.pages import error, file, page, redirect

PATHS = [f"/a/{number}" for number in range(12)]
ALL = {"/", *PATHS}
RELOAD = "<script>location.reload()</script>"


def cookies_of(visit):
    return {name: each.value for name, each in SimpleCookie(visit.headers["Cookie"] or "").items()}


def stub(markup, status=200, headers=None):
    answer = file(f"<html><body>{markup}</body></html>", "text/html", headers)
    answer.status = status
    return answer


# Each takes the request's target and the Set-Cookie header.
GATES = {
    "redirect_to_itself": lambda target, cookie: redirect(target, 307, cookie),
    "permanent_redirect_to_itself": lambda target, cookie: redirect(target, 301, cookie),
    "detour": lambda target, _cookie: redirect(f"/check?back={quote(target)}", 302),
    "detour_to_the_start": lambda _target, _cookie: redirect("/check", 302),
    "detour_with_a_page": lambda _target, _cookie: redirect("/wait", 302),
    "detour_by_a_page": lambda target, _cookie: stub(
        f'<meta http-equiv="refresh" content="0; url=/check?back={quote(target)}">'
    ),
    "test_in_the_query": lambda target, cookie: redirect(target + "?detect=1", 302, cookie),
    "script": lambda _target, cookie: stub(RELOAD, 200, cookie),
    "meta": lambda _target, cookie: stub('<meta http-equiv="refresh" content="0">', 503, cookie),
    "header": lambda _target, cookie: stub("wait", 403, cookie | {"Refresh": "1"}),
    "cookie_in_the_script": lambda _target, cookie: stub(
        f"<script>document.cookie = '{cookie['Set-Cookie'][0]}'</script>{RELOAD}"
    ),
}


class GatedSite:
    def __init__(self, site, gate, guarded=ALL, lifetime=None, also=()):
        self.gate, self.guarded, self.lifetime, self.also = gate, guarded, lifetime, also
        self.shown = 0
        site.fallback = self.answer

    @property
    def token(self):
        return str(self.shown // self.lifetime if self.lifetime else 0)

    def answer(self, visit):
        path, _mark, query = visit.target.partition("?")
        cookie = {"Set-Cookie": [f"pass={self.token}; Path=/", *self.also]}
        if path == "/check":
            return redirect(unquote(query.removeprefix("back=")) or "/", 302, cookie)
        if path == "/wait":
            return stub("<script>location = document.referrer</script>", 200, cookie)
        if path not in ALL:
            return error(404)
        if path in self.guarded and cookies_of(visit).get("pass") != self.token:
            return self.gate(path, cookie)
        if cookies_of(visit).get("lang"):
            return redirect("/en" + path, 302)
        self.shown += not query
        return page(*PATHS if path == "/" else ["/"])


@pytest.mark.parametrize("guarded", [ALL, PATHS], ids=["everywhere", "inside"])
@pytest.mark.parametrize("gate", GATES.values(), ids=GATES)
def test_a_gate_is_passed_once(site, crawl, gate, guarded):
    GatedSite(site, gate, guarded)
    crawl(concurrency=2)
    assert crawl.listed() == ALL
    assert sum(len(site.visits_to(path)) for path in PATHS) <= len(PATHS) + 3


@pytest.mark.parametrize("name", ["redirect_to_itself", "detour", "script"])
def test_a_cookie_that_expires_is_renewed(site, crawl, name):
    GatedSite(site, GATES[name], lifetime=4)
    crawl(concurrency=1)
    assert crawl.listed() == ALL


def test_a_cookie_that_only_the_start_page_gives_is_renewed(site, crawl):
    def gate(target, cookie):
        return redirect("/", 302, cookie) if target == "/" else error(403)

    GatedSite(site, gate, lifetime=5)
    crawl(concurrency=1)
    assert crawl.listed() == ALL


@pytest.mark.parametrize("name", ["redirect_to_itself", "detour", "script"])
def test_a_language_cookie_from_the_gate_itself_is_dropped(site, crawl, name):
    GatedSite(site, GATES[name], also=["lang=en"])
    crawl()
    assert crawl.listed() == ALL
    assert cookies_of(site.visits_to(PATHS[-1])[-1]) == {"pass": "0"}


def test_a_language_that_is_kept_in_the_gates_session_costs_no_page(site, crawl):
    numbers, english = itertools.count(), set()

    def answer(visit):
        if (session := cookies_of(visit).get("id")) is None:
            return redirect(visit.target, 302, {"Set-Cookie": f"id={next(numbers)}"})
        if visit.target == "/en/":
            english.add(session)
            return page(*PATHS)
        return redirect("/en/", 301) if session in english else page("/en/")

    site.routes = dict.fromkeys(ALL | {"/en/"}, answer)
    crawl(concurrency=1)
    assert crawl.listed() == ALL | {"/en/"}


def test_cookies_that_are_only_offered_reach_no_other_page(site, crawl):
    offer = {"Set-Cookie": "lang=en; Path=/"}
    site.routes = {path: page("/", headers=offer) for path in PATHS}
    site.routes |= {"/": page("/switch", *PATHS, headers=offer)}
    site.routes |= {"/switch": redirect("/en/", 302, offer), "/en/": page(headers=offer)}
    crawl()
    assert crawl.listed() == ALL | {"/en/"}
    assert {visit.target for visit in site.visits if cookies_of(visit)} <= {"/en/"}


def test_ordinary_redirects_cost_few_further_requests(site, crawl):
    offer = {"Set-Cookie": "PHPSESSID=1"}
    moved = {f"/old/{n}": redirect(f"/new/{n}", 302, offer) for n in range(60)}
    site.routes = {"/": page(*moved), **moved} | {f"/new/{n}": page() for n in range(60)}
    crawl()
    assert len(crawl.listed()) == 61
    assert sum(target.startswith(("/old/", "/new/")) for target in site.targets) <= 128


def test_a_detour_obeys_robots_txt(site, crawl):
    GatedSite(site, GATES["detour"], PATHS)
    site.routes["/robots.txt"] = file("User-agent: *\nDisallow: /check")
    crawl()
    assert not [target for target in site.targets if target.startswith("/check")]


def test_a_gate_that_is_out_of_order_removes_nothing(site, crawl):
    gated = GatedSite(site, GATES["detour_to_the_start"], PATHS)
    crawl()

    def check(visit):
        gated.lifetime = 3
        return gated.answer(visit) if len(site.visits_to("/check")) == 1 else error(500)

    gated.shown = 0
    site.routes["/check"] = check
    crawl(1, concurrency=1, accept_changes=True)
    assert crawl.listed() == ALL
