"""Each real page is listed once, and what is no page is left out with its reason."""

import itertools
import random
import secrets
from urllib.parse import parse_qsl, quote, urlsplit

import pytest

from crawler import api
from crawler.fetch import pages
from tests.support.pages import error, file, page, prose

COUNT = itertools.count(100)
POSTS = [f"/post/{n}" for n in range(12)]
SEARCH_FORM = '<form action="/find"><input name=kw><button>找</button></form>'


def html(title, body):
    return file(f"<title>{title}</title><a href=/>首页</a>{body}", "text/html; charset=utf-8")


def links(*hrefs):
    return "".join(f'<li><a href="{href}">标题</a></li>' for href in hrefs)


def serve(site, routes):
    posts = {path: html(path, f"<div class=c><p>{prose(path)}</p></div>") for path in POSTS}
    site.routes = {"/": html("站", links(*POSTS[:3], *routes)), **posts, **routes}


def left_out(crawl):
    """The reason for each address that the site serves and that is not listed."""
    with crawl.store() as db:
        rows = db.rows("SELECT url, reason FROM verdicts JOIN pages ON id = page_id")
    return {url.removeprefix(crawl.site.origin): reason for url, reason in rows}


AROUND = {
    "a counter with no label": lambda visit: f"<b class=n>{next(COUNT)}</b>",
    "a clock": lambda visit: f"<div class=k>12:{next(COUNT) % 60:02}:{next(COUNT) % 60:02}</div>",
    "a token as text": lambda visit: f"<small>{secrets.token_hex(12)}</small>",
    "random links": lambda visit: links(*random.Random(next(COUNT)).sample(POSTS, 5)),
    "a link with a token": lambda visit: links(f"/vote?nonce={secrets.token_hex(6)}"),
}


@pytest.mark.parametrize("around", AROUND.values(), ids=AROUND)
def test_one_page_at_three_addresses_is_listed_once(site, crawl, around):
    def about(visit):
        return html("关于", f"<div class=c><p>{prose('about')}</p></div>{around(visit)}")

    serve(site, dict.fromkeys(["/about", "/About", "/about.php"], about) | {"/all": page(*POSTS)})
    crawl()
    assert {path.lower() for path in crawl.listed()} == {"/", "/about", "/all", *POSTS}
    assert len(crawl.listed()) == 3 + len(POSTS)


DIFFERENT = {
    "their links": lambda n: html("新闻", f"<p>{prose('intro')}</p>{links(*POSTS[n * 4 :][:4])}"),
    "a price": lambda n: html("茶", f"<p>{prose('tea')}</p><b>¥{n + 1}9</b>"),
    "a number": lambda n: html("房间", f"<p>{prose('room')}</p><b>{n}01 号</b>"),
    "a picture": lambda n: html("相册", f"<img src=/u/{n}.jpg>"),
    "a player": lambda n: html("视频", f"<iframe src=https://player.test/{n}></iframe>"),
    "their title": lambda n: html(f"第{'一二三'[n]}章", "<div id=text></div>"),
}


@pytest.mark.parametrize("make", DIFFERENT.values(), ids=DIFFERENT)
def test_pages_are_kept_that_differ_only_in(site, crawl, make):
    serve(site, routes := {f"/x/{name}": make(n) for n, name in enumerate("abc")})
    crawl()
    assert crawl.listed() >= routes.keys()


def test_what_is_no_page_is_left_out_unless_allowed(site, crawl):
    every = links(*POSTS)
    routes = {
        "/news": html("新闻", links(*POSTS[:6], "/news?page=2") + SEARCH_FORM),
        "/news?page=2": html("新闻 - 第2页", links(*POSTS[6:])),
        "/news?by=hits": html("新闻", links(*POSTS[3:9])),
        "/news?topic=tea": html("茶叶", links(*POSTS[4:8])),
        "/news?area=north": html("北方", links(*POSTS[5:9])),
        "/news?topic=tea&area=north": html("北方 茶叶", links(*POSTS[5:8])),
        "/find?kw=tea": html("tea", every + SEARCH_FORM),
        "/tag/a": html("标签甲", links(*POSTS[3:5])),
        "/tag/b": html("标签乙", links(*POSTS[5:7])),
        "/tag/c": html("标签丙", ""),
        "/jobs": html("招聘", "<p>暂无内容</p>"),
        "/enter": html("登录", "<form>口令<input name=u><input type=password></form>"),
        "/show?id=9": html("提示", "<p>该文章不存在或已被删除</p>"),
        "/post/3/print": html("/post/3", f"<pre>{prose('/post/3')}</pre>打印本页"),
    }
    junk = {
        "/news?by=hits": "view",
        "/news?topic=tea&area=north": "view",
        "/find?kw=tea": "search",
        "/tag/c": "empty",
        "/jobs": "empty",
        "/enter": "sign_in",
        "/show?id=9": "soft_404",
        "/post/3/print": "view",
    }
    serve(site, routes)
    site.etags = True
    crawl()
    assert left_out(crawl) == junk
    crawl(1, allow=list(junk))
    assert crawl.listed() == site.routes.keys()


def test_a_sign_in_box_or_no_comments_on_every_page_costs_no_short_page(site, crawl):
    box = "<form class=b>口令<input type=password></form><p class=e>暂无评论</p>"
    site.routes = {path: html(path, f"<p>{prose(path)}</p>{box}") for path in POSTS}
    site.routes |= {"/": page(*POSTS, "/call"), "/call": html("电话", f"<i>请拨 12345</i>{box}")}
    crawl()
    assert crawl.listed() == site.routes.keys()


def test_a_family_with_nothing_to_list_is_sampled_until_it_has(site, crawl):
    def history(visit):
        number = dict(parse_qsl(urlsplit(visit.target).query)).get("of")
        if number is None:
            return error(404)
        return page(f"/w/{number}", head='<meta name="robots" content="noindex">' * is_closed)

    paths, is_closed = [f"/w/{n}" for n in range(200)], True
    site.routes = {path: page(f"/log?of={path[3:]}") for path in paths} | {"/": page(*paths)}
    site.fallback = history
    for night in (0, 1):
        crawl(night)
        assert sum("/log" in target for target in site.targets) < 70
        assert crawl.listed() == site.routes.keys()
    is_closed = False
    crawl(1, accept_changes=True)
    assert len(crawl.listed()) == 401


def test_articles_are_known_without_markup(site, crawl):
    def excerpts(paths):
        return "".join(f"<li><a href={p}>标题</a><p>{prose(p)[:70]}</p></li>" for p in paths)

    lists = {f"/p/{n}": html(f"第{n}页", excerpts(POSTS[n * 3 :][:3])) for n in range(4)}
    serve(site, lists | {"/all": html("归档", links(*POSTS))})
    crawl()
    with crawl.store() as db:
        articles = db.column("SELECT url FROM pages JOIN answers ON page_id = id WHERE article = 1")
    assert set(articles) == set(map(site.url, POSTS))


@pytest.mark.parametrize(
    "notice",
    [
        lambda visit, dice=random.Random(1): f"<p>Oops!</p>{links(*dice.sample(POSTS, 3))}",  # noqa: B008
        lambda visit: f"<p>Nothing at {visit.target}</p>{links('/in?to=' + quote(visit.target))}",
        lambda visit: f"<p>哎呀</p><i>{secrets.token_hex(4)} {next(COUNT)}</i>",
    ],
    ids=["random links", "the address", "a reference"],
)
def test_a_not_found_page_needs_no_telling_words(site, crawl, notice):
    serve(site, {"/all": page(*POSTS, "/typo", "/a/long/way/round.html?x=1")})
    site.routes["/robots.txt"] = file("User-agent: *\nDisallow: /in")
    site.fallback = lambda visit: html("站", notice(visit))
    crawl()
    assert crawl.listed() == {"/", "/all", *POSTS}
    assert left_out(crawl)["/typo"] == "soft_404"


def test_a_page_that_cannot_be_read_costs_only_itself(site, crawl, monkeypatch):
    def read_page(body, url, *rest, **options):
        if url.endswith(POSTS[0]):
            raise RecursionError
        return real(body, url, *rest, **options)

    real = pages.read_page
    monkeypatch.setattr(pages, "read_page", read_page)
    serve(site, {"/all": page(*POSTS)})
    crawl()
    assert left_out(crawl) == {POSTS[0]: "unreadable"}
    assert not api.why(site.url(POSTS[0]), state=crawl.state).listed


def test_documents_are_listed_on_request_from_their_headers(site, crawl):
    word = {"Content-Disposition": 'attachment; filename="a.docx"'}
    documents = {"/a.pdf": file(b"%PDF", "application/pdf")}
    documents["/get?id=1"] = file(b"PK", "application/octet-stream", word)
    site.routes = {"/": page(*documents, "/b.png"), "/b.png": file(b"", "image/png"), **documents}
    crawl()
    assert crawl.listed() == {"/"}
    crawl(1, documents=True)
    assert crawl.listed() == {"/", *documents}


def numbered(address, make, count=20):
    return {address.format(n): make(n) for n in range(count)}


def chained(body):
    def make(n):
        return html(f"第{n}期", body(random.Random(n)) + links(f"/k/{min(n + 1, 199)}"))

    return numbered("/k/{}", make, 200)


LOGIN = "<form class=b>口令<input type=password></form>"
NOINDEX = '<meta name="robots" content="noindex">'
REAL = {
    "pictures under a sign-in box": numbered(
        "/g/{}", lambda n: html(n, f"{LOGIN}<img src=/{n}.png>")
    ),
    "a locked download": {"/x": html("下载", f"<p>{prose(1, 9)}</p>{LOGIN}")},
    "help with an error": {
        "/x": html("File not found", "<p>Check the path, then install again.</p>")
    },
    "a missing field": {"/x": html("联系", "<p>电话 010-12345678 传真 暂无 地址 北京市海淀区</p>")},
    "a route named like the search field": {
        "/?q=about": html("关于", f"<form action=/><input name=q></form><p>{prose(1)}</p>")
    },
    "a broken canonical": numbered(
        "/lib/{}", lambda n: page(head=f'<link rel="canonical" href="file:///{n}">'), 80
    ),
    "one title, and a file elsewhere": numbered(
        "/d/{}", lambda n: html("站", links(f"https://files.test/{n}.pdf")), 6
    ),
    "an unknown pager of short pages": {
        "/shop": html("店", links("/shop/a", "/shop?ye=2")),
        "/shop?ye=2": html("店", links("/shop/b")),
        "/shop/a": html("甲", ""),
        "/shop/b": html("乙", ""),
    },
    "paragraphs of any length": numbered("/t/{}", lambda n: page(text=prose(n, 40)[: 590 + n]), 60),
}


@pytest.mark.parametrize("routes", REAL.values(), ids=REAL)
def test_real_pages_that_look_like_junk_are_kept(site, crawl, routes):
    serve(site, routes)
    crawl()
    assert crawl.listed() >= routes.keys()


@pytest.mark.parametrize(
    "body",
    [
        lambda dice: f"<p>开奖号码：{dice.randrange(100, 999)}</p>",
        lambda dice: "<p>" + "-".join(f"{n:02}" for n in dice.sample(range(1, 34), 6)) + "</p>",
    ],
    ids=["one number", "with dashes"],
)
def test_a_chain_of_figures_is_no_trap(site, crawl, body):
    site.routes = {"/": page("/k/0")} | chained(body)
    crawl()
    assert crawl.listed() == site.routes.keys()


def test_a_sign_in_form_behind_every_page_is_only_sampled(site, crawl):
    form = html("登录", "<form>用户名<input>密码<input type=password></form>")
    routes = numbered("/n/{}", lambda n: page(f"/door?next={n}"), 200)
    serve(site, routes)
    site.routes |= {f"/door?next={n}": form for n in range(200)}
    crawl()
    assert sum(target.startswith("/door") for target in site.targets) < 100
    assert crawl.listed() >= routes.keys()


def test_a_chain_of_pages_made_of_the_same_clauses_is_no_trap(site, crawl):
    rng, routes = random.Random(1), {}
    for n in range(400):
        clauses = "".join(f"<p>{prose(k)}</p>" for k in rng.sample(range(30), 8))
        routes[f"/k/{n}"] = html("合同", f"<div>{clauses}</div>" + links(f"/k/{(n + 1) % 400}"))
    site.routes = {"/": page("/k/0")} | routes
    crawl()
    assert crawl.listed() == site.routes.keys()


def test_articles_among_many_noindex_pages_of_their_family_are_found(site, crawl):
    routes = numbered("/n/{}", lambda n: page(head=NOINDEX * (n < 100 or n % 10 > 0)), 200)
    serve(site, routes)
    crawl()
    assert crawl.listed() >= {f"/n/{n}" for n in range(100, 200, 10)}


@pytest.mark.parametrize(
    ("routes", "reason"),
    [
        (numbered("/show?id={}", lambda n: html("提示", "<p>参数错误</p>"), 4), "soft_404"),
        (numbered("/u/{}", lambda n: html(f"{prose(n)[:3]}的个人资料", f"积分 {n}"), 4), "profile"),
    ],
    ids=["a notice for several ids", "profiles"],
)
def test_a_whole_family_of_junk_is_left_out(site, crawl, routes, reason):
    serve(site, routes)
    crawl()
    assert crawl.listed().isdisjoint(routes)
    assert reason in left_out(crawl).values()
