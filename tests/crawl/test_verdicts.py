"""Which pages are listed, where that depends on other pages."""

import secrets

import pytest

from tests.support.pages import error, file, page, prose, redirect


def naming(target, *links, **how):
    return page(*links, head=f'<link rel="canonical" href="{target}">', **how)


def gate(cookie, otherwise):
    return lambda visit: page() if cookie in visit.headers.get("Cookie", "") else otherwise


SAME = prose("same")
SET_COOKIE = {"Set-Cookie": "ok=1; Path=/"}

# The routes, which the start page links to, and those that are listed beside it.
CASES = {
    "canonical_chain": ({"/a": naming("/b"), "/b": naming("/c"), "/c": page()}, "/c"),
    "canonical_loop": ({"/a": naming("/b"), "/b": naming("/a")}, "/a /b"),
    "canonical_into_loop": ({"/a": naming("/b"), "/b": naming("/c"), "/c": naming("/b")}, "/b /c"),
    "canonical_redirects_back": ({"/a/": naming("/a"), "/a": redirect("/a/")}, "/a/"),
    "canonical_redirects_home": ({"/a": naming("/b"), "/b": redirect("/")}, "/a"),
    "canonical_is_missing": ({"/a": naming("/gone")}, "/a"),
    "canonical_is_refused": ({"/a": naming("/b"), "/b": error(403), "/c": page()}, "/a /c"),
    "canonical_is_a_file": ({"/a": naming("/b"), "/b": file(b"%PDF", "application/pdf")}, "/a"),
    "canonical_is_no_web_address": ({"/a": naming("android-app://a/b")}, "/a"),
    "canonical_elsewhere": ({"/a": naming("http://elsewhere.test/a")}, ""),
    "one_names_home": ({"/a": naming("/"), "/b": page(), "/c": page()}, "/b /c"),
    "all_name_home": (dict.fromkeys(["/a", "/b", "/c"], naming("/")), "/a /b /c"),
    "all_name_index": (
        {**dict.fromkeys(["/a", "/b", "/c"], naming("/index.html")), "/index.html": page()},
        "/a /b /c /index.html",
    ),
    "copies": (dict.fromkeys(["/long", "/b", "/a?x"], page(text=SAME)), "/b"),
    "copies_with_canonical": (dict.fromkeys(["/a", "/long"], naming("/long", text=SAME)), "/long"),
    "copy_of_noindex": (
        {"/a": page(text=SAME, headers={"X-Robots-Tag": "none"}), "/long": page(text=SAME)},
        "/long",
    ),
    "redirect_loop": ({"/a": redirect("/b"), "/b": redirect("/a"), "/c": redirect("/c")}, ""),
    "cookie_gate": ({"/a": gate("ok=1", redirect("/a", 302, SET_COOKIE))}, "/a"),
    "cookie_never_enough": ({"/a": redirect("/a", 302, SET_COOKIE)}, ""),
}


@pytest.mark.parametrize("name", CASES)
def test_listed(site, crawl, name):
    routes, listed = CASES[name]
    site.etags = True
    site.routes = {"/": page(*routes), **routes}
    for quick in (False, False, True):
        crawl(1, quick=quick)
        assert crawl.listed() == {"/", *listed.split()}


def test_copy_that_is_listed_keeps_its_place(site, crawl):
    site.routes = {"/": page("/long"), "/long": page(text=SAME), "/a": page(text=SAME)}
    crawl()
    site.routes["/"] = page("/a", "/long")
    crawl(1)
    assert crawl.listed() == {"/", "/long"}


@pytest.mark.parametrize("path", ["/", "/a"])
def test_cookie_from_a_detour(site, crawl, path):
    def guarded(visit):
        return page("/a") if visit.headers["Cookie"] else redirect("/check", 302)

    site.routes = {"/": page("/a"), "/a": page(), "/check": redirect(path, 302, SET_COOKIE)}
    site.routes[path] = guarded
    for _ in range(2):
        crawl(1)
        assert crawl.listed() == {"/", "/a"}


def test_endless_redirects_end_and_do_not_grow(site, crawl):
    site.routes = {"/": page("/go/0"), "/robots.txt": error(404)}
    site.fallback = lambda visit: (
        redirect(f"/go/{secrets.token_hex(4)}") if visit.target.startswith("/go/") else error(404)
    )
    counts = [crawl(1).requests for _ in range(4)]
    assert counts[0] <= 12
    assert counts[3] <= counts[1] < 80


SOFT_404S = {
    "plain": page("/", text="抱歉，页面不存在"),
    "echo": lambda visit: page(text=f"The page {visit.target} was not found."),
    "reference": lambda _visit: page(text=f"404, reference {secrets.token_hex(8)}"),
    "redirect": lambda visit: (
        page(text="页面不存在") if visit.target == "/404.html" else redirect("/404.html", 302)
    ),
    "redirect_to_a_picture": lambda visit: (
        page(text="<img src=/x.png>") if visit.target == "/error.htm" else redirect("/error.htm")
    ),
    "redirect_to_a_notice": lambda visit: (
        page(text="页面不存在", charset="gbk") if visit.target == "/tip" else redirect("/tip")
    ),
    "redirect_to_a_real_page": redirect("/real", 302),
    "html_only": lambda visit: page(text="页面不存在") if ".html" in visit.target else error(404),
    "home_page": page("/real", "/old", "/x/y.html?z=1", text=SAME),
    "redirect_to_index": lambda visit: (
        page("/real", "/old", "/x/y.html?z=1", text=SAME, head=f"<!-- {secrets.token_hex(8)} -->")
        if visit.target == "/index.html"
        else redirect("/index.html", 302)
    ),
    "redirect_home": redirect("/", 302),
    "refresh_home": page(text="即将返回首页", head='<meta http-equiv="refresh" content="9;url=/">'),
}


@pytest.mark.parametrize("name", SOFT_404S)
def test_soft_404(site, crawl, name):
    site.etags, site.fallback = True, SOFT_404S[name]
    site.routes = {"/": SOFT_404S["home_page"], "/real": page(), "/old": page()}
    assert not crawl().warnings
    assert crawl.listed() == {"/", "/real", "/old"}
    del site.routes["/old"]
    crawl(1)
    assert crawl.listed() == {"/", "/real"}
    assert ("dead-links.txt" in crawl.files()) == (name == "html_only")


def test_soft_404_in_the_start_pages_folder_and_learnt_late(site, crawl):
    missing, site.etags, site.fallback = page(text="页面不存在"), True, error(403)
    site.routes = {"/": redirect("/zh/", 302), "/zh/": page("typo"), "/zh/typo": missing}
    crawl()
    site.fallback = lambda visit: missing if visit.target.startswith("/zh/") else error(404)
    crawl(1)
    assert crawl.listed() == {"/zh/"}


@pytest.mark.parametrize(
    "reload", ['<meta http-equiv="refresh" content="0">', "<script>location.reload()</script>"]
)
def test_a_start_page_that_sets_a_cookie_and_reloads_is_asked_again(site, crawl, reload):
    gate = page(text="", head=reload, headers={"Set-Cookie": "ok=1"})
    site.routes = {
        "/": lambda visit: page("/real") if visit.headers.get("Cookie") else gate,
        "/real": page(),
    }
    crawl()
    assert crawl.listed() == {"/", "/real"}
