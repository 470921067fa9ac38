"""Where a crawl starts, which hosts it asks, and what it learns from robots.txt and sitemaps."""

import gzip

import pytest

from crawler.errors import SitecombError
from tests.support.pages import articles, error, file, page, redirect, sitemap

BARE, WWW, BLOG = "http://example.test", "http://www.example.test", "http://blog.example.test"
RULES = file("User-agent: *\nDisallow: /post/0")


def under(origin, routes):
    return {origin + path: answer for path, answer in routes.items()}


def origins_asked(site):
    return {"/".join(target.split("/")[:3]) for target in site.targets}


def index(*urls):
    entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return file(f"<sitemapindex>{entries}</sitemapindex>", "application/xml")


@pytest.mark.parametrize(
    "answer", [redirect(WWW), page(head=f'<meta http-equiv="refresh" content="0;url={WWW}">')]
)
def test_start_page_leads_to_the_origin(site, crawl, answer):
    site.routes = {BARE + "/": answer} | under(WWW, {"/": page(BARE + "/a"), "/a": page()})
    for _ in range(2):
        assert crawl(site="example.test").adopted_from == BARE + "/"
        assert crawl.listed() == {WWW + "/", WWW + "/a"}


def test_move_to_www_keeps_dates_and_dead_links(site, crawl):
    routes = articles(12)
    site.routes = under(BARE, routes)
    crawl(site=BARE)
    routes |= {"/post/0": error(404), "/post/1": page(text="改写")}
    site.routes = under(BARE, routes)
    crawl(1, site=BARE)
    site.routes = {BARE + "/": redirect(WWW)} | under(WWW, routes)
    crawl(1, site=BARE, quick=True)
    assert crawl.listed() == set(under(WWW, routes)) - {WWW + "/post/0"}
    assert crawl.lines("dead-links.txt") == [WWW + "/post/0"]


@pytest.mark.parametrize("comes_back", [True, False])
def test_move_to_another_host_is_held(site, crawl, comes_back):
    site.routes = good = under(BARE, articles(12))
    crawl(site=BARE)
    files = crawl.files()
    site.routes = {BARE + "/": redirect(BLOG, 302)} | under(BLOG, articles(2))
    for _ in range(3):
        crawl(1, site=BARE, hold="removals")
        assert crawl.files() == files
    if comes_back:
        site.routes = good
        for quick in (True, False):
            crawl(1, site=BARE, quick=quick)
            assert crawl.files() == files
    else:
        crawl(site=BARE, accept_changes=True)
        assert crawl.listed() == set(under(BLOG, articles(2)))


def test_folder_site(site, crawl):
    site.routes = {
        "/blog/": page("a", "/", "/blogger", "../shop/", "out"),
        "/blog/out": redirect("/shop/"),
        "/robots.txt": file(f"Sitemap: {site.url('/all.xml')}"),
        "/all.xml": sitemap(site.url("/blog/orphan"), site.url("/shop/")),
        **dict.fromkeys(["/", "/blog/a", "/blog/orphan", "/blogger", "/shop/"], page()),
    }
    summary = crawl(site=site.url("/blog/"))
    assert crawl.listed() == {"/blog/", "/blog/a", "/blog/orphan"}
    assert {to for to in site.targets if not to.startswith("/blog/")} == {"/robots.txt", "/all.xml"}
    assert summary.files[0].url == site.url("/blog/sitemap.xml")


def test_redirect_into_a_folder_does_not_limit_the_site(site, crawl):
    site.routes = {"/": redirect("/zh/", 302), "/zh/": page("/en/"), "/en/": page()}
    crawl()
    assert crawl.listed() == {"/zh/", "/en/"}


def test_no_other_host_is_asked(site, other_site, crawl):
    away = [BLOG, "http://example.test:8080", "http://example.test.evil.test", other_site.origin]
    routes = {"/": page(*away, *(f"/{kind}{n}" for kind in "rc" for n in range(4)))}
    for n, origin in enumerate(away):
        routes[f"/r{n}"] = redirect(origin)
        routes[f"/c{n}"] = page(headers={"Link": f"<{origin}/>; rel=canonical"})
    routes["/robots.txt"] = file("".join(f"Sitemap: {origin}/map.xml\n" for origin in away))
    routes["/sitemap.xml"] = index(*(origin + "/map.xml" for origin in away))
    routes["/sitemap.txt"] = redirect(other_site.url("/map.xml"))
    site.routes, site.fallback = under(BARE, routes), redirect(BLOG)
    crawl(site=BARE)
    assert origins_asked(site) == {BARE}
    assert not other_site.visits


def test_subdomains_have_own_rules_and_files_and_get_no_credentials(site, crawl):
    down = "http://down.example.test"
    site.routes = under(BARE, {"/": page(BLOG, down, "http://other.test/")})
    site.routes |= under(BLOG, articles(2) | {"/robots.txt": RULES})
    site.routes[down + "/robots.txt"] = error(503, {"Retry-After": "0"})
    summary = crawl(site=BARE, subdomains=True, auth="me:secret", header="X-Pass: secret")
    assert crawl.listed("blog.example.test") == {BLOG + "/", BLOG + "/post/1"}
    assert origins_asked(site) == {BARE, BLOG, down}
    assert down in summary.warnings[0]
    for visit in site.visits:
        sent = {"Authorization", "X-Pass"} & set(visit.headers)
        assert len(sent) == (2 if visit.target.startswith(BARE) else 0)


@pytest.mark.parametrize(
    ("routes", "words"),
    [
        ({"/robots.txt": error(503, {"Retry-After": "600"})}, "left alone for 10 minutes"),
        ({"/robots.txt": error(429, {"Retry-After": "3600"})}, "left alone for 60 minutes"),
        ({"/robots.txt": file("User-agent: *\nDisallow: /")}, "Allow it there"),
        ({"/robots.txt": file("User-agent: sitecomb\nDisallow: /")}, "--robots-as Baiduspider"),
        ({"/": redirect("/b"), "/b": redirect("/")}, "redirects in a loop"),
        ({"/": redirect("http://elsewhere.test/")}, "out of the site"),
        ({"/": error(401)}, "--auth"),
        ({"/": error(404)}, "Nothing to list"),
    ],
)
def test_start_that_fails(site, crawl, routes, words):
    site.routes = articles(1) | routes
    with pytest.raises(SitecombError, match=words):
        crawl()
    assert not crawl.files()


@pytest.mark.parametrize("name", ["sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz"])
def test_sitemaps_at_the_usual_addresses(site, crawl, name):
    site.etags = True
    outer = index(site.url("/inner.xml"), site.url(f"/{name}"))
    site.routes = {"/": page(), "/a": page(), "/b": page(), "/inner.xml": sitemap(site.url("/a"))}
    site.routes[f"/{name}"] = file(gzip.compress(outer.body.encode())) if "gz" in name else outer
    crawl()
    site.routes["/inner.xml"] = sitemap(site.url("/b"))
    crawl(1)
    assert crawl.listed() == {"/", "/a", "/b"}


@pytest.mark.parametrize("name", ["sitemap.xml", "sitemap.txt"])
def test_own_files_are_no_source_even_when_the_served_copy_lags(site, crawl, name):
    site.routes = articles(2)
    crawl(format="both")
    served = file(crawl.files()[name])
    site.routes = articles(3)
    crawl(1, format="both")
    site.routes[f"/{name}"] = served
    crawl(1, format="both")
    with crawl.store() as db:
        assert not db.column("SELECT url FROM pages WHERE sitemap_id IS NOT NULL")
