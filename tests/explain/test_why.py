import re
import shlex
from urllib.parse import quote

import pytest

from crawler import api
from crawler.explain.wording import explanation_lines
from tests.support.pages import articles, error, file, page, prose, redirect, sitemap
from tests.support.site import Answer, Site

NOINDEX = '<meta name="robots" content="noindex">'
DATED = '<meta property="article:modified_time" content="2024-03-05T10:00:00+08:00">'
NEWS, GBK_NEWS = quote("新闻"), quote("新闻", encoding="gbk")


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def said(url, state):
    return "\n".join(explanation_lines(api.why(url, state=state)))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The state of one crawl of http://shop.test/ and its subdomain, for both profiles."""
    folder = tmp_path_factory.mktemp("shop")
    routes = {
        "/robots.txt": file("User-agent: *\nDisallow: /private\nSitemap: http://shop.test/map.xml"),
        "/map.xml": sitemap("http://shop.test/lonely"),
        "/": page("/hub/", "http://m.shop.test/"),
        "/hub/": page(
            *("/dated", "/hidden", "/copy", "/private/a", "/gone", "/old", "/loop", "/twin"),
            *("/twin-2", "/doc.pdf", "/not-baidu", "/astray", "/tmp/x", "/Case", "/a？b"),
            *(f"/{NEWS}", f"/tag/{NEWS.lower()}/", f"/list?q={GBK_NEWS}"),
        ),
        "/dated": page(head=DATED, title="\x1b[31m红色"),
        "/hidden": page(head=NOINDEX),
        "/copy": page(head=canonical("/dated")),
        "/astray": page(head=canonical("/gone")),
        "/old": redirect("/older"),
        "/older": redirect("/dated", 302),
        "/loop": redirect("/pool"),
        "/pool": redirect("/loop"),
        "/twin": page(text="同一页" * 90),
        "/twin-2": page(text="同一页" * 90),
        "/doc.pdf": file("%PDF", "application/pdf"),
        "/not-baidu": page(head='<meta name="baiduspider" content="noindex">'),
    }
    plain = ["/lonely", "/Case", f"/{NEWS}", f"/tag/{NEWS.lower()}/", f"/list?q={GBK_NEWS}"]
    routes |= dict.fromkeys([*plain, quote("/a？b")], page())
    with Site() as site, pytest.MonkeyPatch.context() as patch:
        site.routes = {"http://shop.test" + path: answer for path, answer in routes.items()}
        site.routes["http://m.shop.test/"] = page()
        patch.setenv("http_proxy", site.origin)
        places = {"output": folder / "www", "state": str(folder / "state")}
        api.crawl("http://shop.test", profile="both", subdomains=True, exclude="/tmp/*", **places)
    return folder / "state"


@pytest.mark.parametrize(
    ("path", "reason", "evidence"),
    [
        ("/hidden", "noindex", "noindex"),
        ("/copy", "canonical", "Listed in its place: http://shop.test/dated"),
        ("/private/a", "robots", "Disallow: /private"),
        ("/gone", "not_found", "404"),
        (
            "/old",
            "redirect",
            "-> http://shop.test/older  (302)\n  -> http://shop.test/dated  (200)",
        ),
        ("/loop", "redirect", "go round in a loop"),
        ("/twin-2", "duplicate", "own links as http://shop.test/twin\n"),
        ("/doc.pdf", "not_html", "application/pdf"),
        ("/tmp/x", "excluded", "/tmp/*"),
    ],
)
def test_a_reason_comes_with_its_evidence_and_a_page_that_links(shop, path, reason, evidence):
    assert api.why("shop.test" + path, state=shop).reason == reason
    text = said("shop.test" + path, shop)
    assert evidence in text
    assert "Linked from: http://shop.test/hub/" in text


def test_a_listed_page(shop):
    about = api.why("http://shop.test/dated", state=shop)
    assert about.click_path == [f"http://shop.test{path}" for path in ("/", "/hub/", "/dated")]
    assert [(each.files, each.lastmod, each.lastmod_source) for each in about.profiles] == [
        (["http://shop.test/sitemap.xml"], "2024-03-05", "modified"),
        (["http://shop.test/google/sitemap.xml"], "2024-03-05T10:00:00+08:00", "modified"),
    ]
    assert [(push.engine, push.state) for push in about.pushes] == [("baidu", "waiting")]


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("shop.test", "/"),
        (" <HTTPS://WWW.Shop.Test/dated?utm_source=x#top> ", "/dated"),
        ("shop.test/hub/../dated", "/dated"),
        ("shop.test/%64ated", "/dated"),
        ("https：//shop.test／dated", "/dated"),
        ("shop.test/新闻", f"/{NEWS}"),
        (f"shop.test/{NEWS.lower()}", f"/{NEWS}"),
        ("shop.test/tag/新闻/", f"/tag/{NEWS.lower()}/"),
        ("shop.test/list?q=新闻", f"/list?q={GBK_NEWS}"),
        ("shop.test/a？b", quote("/a？b")),
    ],
)
def test_any_spelling(shop, typed, path):
    about = api.why(typed, state=shop)
    assert (about.url, about.listed) == ("http://shop.test" + path, True)


@pytest.mark.parametrize(
    ("typed", "twin"),
    [("/hub", "/hub/"), ("/dated/", "/dated"), ("/case", "/Case"), ("/新闻/", f"/{NEWS}")],
)
def test_a_near_twin_is_suggested(shop, typed, twin):
    about = api.why("shop.test" + typed, state=shop)
    assert (about.listed, about.similar) == (False, ["http://shop.test" + twin])


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("shop.test/never", "no link that sitecomb follows"),
        ("shop.test/private/never", "Disallow: /private"),
        ("shop.test/tmp/never", "excluded by your rules"),
        ("shop.test:8080/", "not an address of this site"),
        ("shop.test/#/cart", "A route after a #"),
        ("shop.test/lonely", "own sitemap: http://shop.test/map.xml\nIt is an orphan"),
        ("shop.test/astray", "was ignored because its target cannot be listed"),
        ("shop.test/not-baidu", "baidu: Not listed: marked noindex."),
        ("shop.test/not-baidu", "google: Listed."),
        ("m.shop.test", "File: http://m.shop.test/sitemap.xml"),
    ],
)
def test_what_is_said(shop, typed, words):
    assert words in said(typed, shop)


def test_the_command_prints_text_as_text_and_json(shop, sitecomb):
    outcome = sitecomb.run("why", "shop.test/dated", "--state", shop, "--json")
    assert (outcome.json["listed"], outcome.json["depth"]) == (True, 2)
    assert "红色" in outcome.stderr
    assert "\x1b" not in outcome.text


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("other.test/a", 1, "No crawl of other.test"),
        ("/a", 2, "is not a domain or URL"),
        ("http://me:hunter2@shop.test/", 2, "user name or password"),
    ],
)
def test_a_question_that_has_no_answer(shop, sitecomb, typed, code, words):
    text = sitecomb.run("why", typed, "--state", shop, code=code).text
    assert words in text
    assert "hunter2" not in text


@pytest.fixture
def crawl(site, tmp_path):
    places = {"output": tmp_path / "www", "state": str(tmp_path / "state")}
    return lambda path="", **options: api.crawl(site.url(path), **places, **options)


def test_failing_and_dead_pages(site, crawl, tmp_path):
    site.routes = articles(5)
    crawl()
    site.routes |= {"/post/1": error(403), "/post/2": error(410)}
    crawl()
    failing, dead = (said(site.url(f"/post/{n}"), tmp_path / "state") for n in (1, 2))
    assert "\nListed." in failing
    assert "It has failed since" in failing
    assert "dead-links.txt" in dead
    assert "It was listed until" in dead


def test_an_address_deep_in_a_trap(site, crawl, tmp_path):
    def month(visit):
        year, number = map(int, visit.target.split("/")[2:4])
        return page(f"/calendar/{year + number // 12}/{number % 12 + 1}/", text="本月没有活动。")

    site.routes = {"/": page("/calendar/2024/1/")}
    missing = site.fallback
    site.fallback = lambda visit: month if visit.target.startswith("/calendar/") else missing
    (glob,) = crawl().traps
    assert f"--allow '{glob}'" in said(site.url("/calendar/2099/5/"), tmp_path / "state")


def test_a_held_run(site, crawl, tmp_path):
    site.routes = articles(14)
    crawl()
    site.routes = articles(15, head=NOINDEX) | {"/post/14": page()}
    assert crawl().hold
    kept, new = (said(site.url(f"/post/{n}"), tmp_path / "state") for n in (1, 14))
    assert "Still listed, but the last run would remove it: marked noindex." in kept
    assert f"File: {site.url('/sitemap.xml')}" in kept
    assert "the run that found it was held back" in new


def test_a_folder_site(site, crawl, tmp_path):
    site.routes = {"/blog/": page("/blog/a", "/shop"), "/blog/a": page(), "/shop": page()}
    crawl("/blog/")
    state = tmp_path / "state"
    (state / "damaged.test").mkdir()
    (state / "damaged.test" / "state.sqlite").write_text("another site's trouble" * 9)
    assert f"File: {site.url('/blog/sitemap.xml')}" in said(site.url("/blog/a"), state)
    assert api.why(site.url("/shop"), state=state).reason == "out_of_scope"
    assert api.why(site.url("/blog"), state=state).similar == [site.url("/blog/")]


def test_a_site_that_moved_goes_by_both_names(site, tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", site.origin)
    site.routes = {
        "http://m.shop.test/": redirect("http://shop.test/"),
        "http://shop.test/": page(),
    }
    api.crawl("http://m.shop.test", output=tmp_path / "www")
    assert api.why("shop.test").listed
    assert list(api.listed("shop.test")) == list(api.listed("m.shop.test")) == ["http://shop.test/"]


def test_the_state_is_found_through_the_settings_file(site, sitecomb):
    site.routes = articles(1)
    sitecomb.crawl()
    settings = f'[[sites]]\nsite = "{site.origin}"\nstate = "{sitecomb.state}"\ntimezone = "UTC"\n'
    (sitecomb.folder / "sitecomb.toml").write_text(settings)
    assert " UTC: status 200" in sitecomb.run("why", site.url("/post/0")).stdout


def test_while_a_crawl_is_running(site, sitecomb):
    site.routes = articles(1)
    sitecomb.crawl()
    site.routes["/post/0"] = Answer(delay=60)
    sitecomb.start_crawl()
    site.wait_for_visits(3)
    text = sitecomb.on_state("why", site.url("/post/0")).stdout
    assert "\nListed." in text
    assert "A run is under way" in text
    sitecomb.on_state("report", site.origin, "--output", "now.html")
    assert "is under way" in (sitecomb.folder / "now.html").read_text()


def test_the_text_that_gave_the_date_and_the_part_that_changed(site, crawl, tmp_path):
    def post(number, words):
        byline = f'<div class="meta">发布时间：2023-05-0{number} 09:30</div>'
        body = f'<h1>第{number}篇</h1>{byline}<div class="story"><p>{prose(words)}</p></div>'
        return file(f"<meta charset=utf-8><title>第{number}篇</title>{body}", "text/html")

    site.routes = {f"/post/{n}": post(n, n) for n in range(1, 7)}
    site.routes["/"] = page(*site.routes)
    crawl()
    site.routes["/post/2"] = post(2, "edited")
    crawl()
    kept, edited = (said(site.url(f"/post/{n}"), tmp_path / "state") for n in (1, 2))
    assert re.search("The text that gave the date: 发布时间： ?2023-05-01 09:30", kept)
    assert "It is an article" in kept
    assert "Address family: /post/*" in kept
    assert "last changed" not in kept
    assert re.search(r"The part of the page that last changed: .*div\.story", edited)


def test_the_allow_on_offer_lists_the_page(site, crawl, tmp_path):
    search = '<form action="/find"><input type="search" name="q"></form>'
    junk = {
        "/twin-2": ("duplicate", page(text=prose("twin")), "own links as"),
        "/find?q=tea": ("search", page(body=search), "The field: q"),
        "/enter": ("sign_in", page(text="", title="入口", body="<input type=password>"), "入口"),
        "/home.php?mod=space&uid=1": ("profile", page(), "It matches"),
    }
    site.routes = {path: answer for path, (_reason, answer, _words) in junk.items()}
    site.routes |= {"/": page("/twin", *junk), "/twin": page(text=prose("twin"))}
    crawl()
    state, globs = tmp_path / "state", []
    for path, (reason, _answer, words) in junk.items():
        text = said(site.url(path), state)
        assert (api.why(site.url(path), state=state).reason, words in text) == (reason, True)
        globs += shlex.split(re.search(r"--allow (.*)", text)[1])
    crawl(allow=globs)
    assert all(api.why(site.url(path), state=state).listed for path in junk)


def test_a_stand_in_is_named_in_words(site, crawl, tmp_path):
    site.routes = articles(8)
    crawl()
    site.routes["/post/1"] = page(
        title="Database Error", text="Error establishing a database connection"
    )
    crawl()
    text = said(site.url("/post/1"), tmp_path / "state")
    assert "in the place of the real one (Database Error)" in text
    assert "stand_in" not in text
    assert "--allow /post/1" in text


def test_a_parameter_that_was_learned(site, crawl, tmp_path):
    posts = [f"/post/{n}" for n in range(6)]
    for path in posts:
        site.routes[path] = site.routes[f"{path}?from=home"] = page(text=prose(path), title=path)
    site.routes["/"] = page(*site.routes)
    crawl()
    text = said(site.url("/post/1?from=home"), tmp_path / "state")
    assert text.startswith(site.url("/post/1\nListed."))
    assert "The parameter from is dropped: it changed nothing on http" in text
    api.report(site.origin, tmp_path / "r.html", state=tmp_path / "state")
    assert "<code>from=" in (tmp_path / "r.html").read_text()
