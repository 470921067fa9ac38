"""Links, directives, stated times and kinds of page."""

import json

import pytest

from crawler.page.read import MOST_LINKS, read_page
from crawler.page.times import parse_time
from crawler.urls.resolve import resolve

URL = "http://site.test/dir/page"
NOW = parse_time("2025-06-01 12:00:00")


def read(html, url=URL, **headers):
    body = html.encode() if isinstance(html, str) else html
    return read_page(body, url, {k.replace("_", "-"): v for k, v in headers.items()}, now=NOW)


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def ld(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    ("html", "hrefs"),
    [
        ("<A HREF=a>x</A><area href=b><iframe src=c></iframe>", ["a", "b", "c"]),
        ("<frameset><frame src=a></frameset>", ["a"]),
        ("<link rel=Next href=a><link hreflang=en href=b><link rel=icon href=c>", ["a", "b"]),
        ('<a rel="ugc NoFollow" href=a></a><a href="b?x&amp;y">', ["b?x&y"]),
        ("<!-- <a href=a> --><script>'<a href=b>'</script></html><a href=c>", ["c"]),
        ("<div>" * 3000 + "\0<a href=a>", ["a"]),
        (meta("robots", "nofollow") + "<a href=a>", []),
        (meta("googlebot", "nofollow") + "<a href=a>", ["a"]),
        ("", []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_links(html, hrefs):
    assert read(html).hrefs == hrefs


def test_links_stop_at_the_limit():
    assert len(read("<a href=a></a>" * (MOST_LINKS + 5)).hrefs) == MOST_LINKS


@pytest.mark.parametrize(
    ("html", "base"),
    [
        ('<base target=x><base href="../sub/"><base href="/no/">', "http://site.test/sub/"),
        ('<!-- <base href="/no/"> -->', URL),
        ('<base href="javascript:x">', URL),
    ],
)
def test_base(html, base):
    assert read(html).base == base


@pytest.mark.parametrize(
    ("codec", "head", "content_type"),
    [
        ("gbk", '<meta charset="gb2312">', "text/html"),
        ("gbk", '<meta charset="utf-8">', 'text/html; charset="GBK"'),
        ("utf-8-sig", "", "text/html; charset=gbk"),
        ("utf-8", "", "text/html; charset=nonsense"),
        ("utf-16", "", ""),
    ],
)
def test_every_charset_reads_alike(codec, head, content_type):
    html = f"{head}<title>新闻</title><main>今日要闻</main>"
    page = read(html.encode(codec), content_type=content_type)
    assert page.title == "新闻"
    assert page.content == read(html, content_type="text/html;charset=utf-8").content


def test_rendered_body_is_utf8():
    body = '<meta charset="gbk"><title>新闻</title>'.encode()
    assert read_page(body, URL, {}, now=NOW, rendered=True).title == "新闻"


@pytest.mark.parametrize(
    ("html", "header", "robots"),
    [
        (meta("ROBOTS", "NOINDEX, FOLLOW"), "", {"*"}),
        (meta("robots", "index") + meta("robots", "none"), "", {"*"}),
        (meta("Baiduspider", "nofollow noindex"), "", {"baiduspider"}),
        (meta("robots", "max-image-preview:none") + meta("keywords", "noindex"), "", set()),
        ("", "googlebot: nofollow, noindex", {"googlebot"}),
        ("", "googlebot: nofollow\nnoindex", {"*"}),
        ("", "bingbot: noindex, Baiduspider: none", {"bingbot", "baiduspider"}),
        ("", "unavailable_after: 25 Jun 2030 15:00:00 PST, noindex", {"*"}),
        ("", "unavailable_after: 2030-06-25T15:00:00+08:00, noindex", {"*"}),
        ("", "max-image-preview: none, noimageindex", set()),
    ],
)
def test_noindex(html, header, robots):
    assert set(read(html, x_robots_tag=header).noindex) == robots


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


@pytest.mark.parametrize(
    ("html", "link", "target"),
    [
        (canonical("/a") + meta("robots", "nofollow"), "", "/a"),
        ("<head><noscript><img src=t></noscript>" + canonical("/a"), "", "/a"),
        ("<body>" + canonical("/a"), "", None),
        (canonical("/a") + canonical("http://site.test/a"), "", "/a"),
        (canonical("/a") + canonical("/b"), "", None),
        (canonical("/a"), "</b>; rel=canonical", None),
        (canonical(""), "", None),
        (
            '<base href="/x/">',
            '</s>; title="a, b"; rel=preload, <c,d>; REL="Canonical"',
            "/dir/c,d",
        ),
        (
            "<meta charset=gbk>",
            "</j>; rel=next\n</?q=\xe4\xb8\xad>; rel=canonical",
            "/?q=%E4%B8%AD",
        ),
    ],
)
def test_canonical(html, link, target):
    page = read(html, link=link)
    found = page.canonical and resolve(page.canonical, page.base, page.encoding)
    assert found == (target and f"http://site.test{target}")


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize(
    ("html", "header", "target"),
    [
        (refresh("5; URL='new'"), "", "/dir/new"),
        (refresh("6;url=/new"), "", None),
        (refresh("0"), "", None),
        (refresh("1;url=page#top"), "", None),
        (f"<noscript>{refresh('0;url=/new')}</noscript>", "", None),
        ('<base href="/x/">' + refresh("0;url=new"), "", "/x/new"),
        ('<base href="/x/">', "0; url=new?a&copy=\xd6", "/dir/new?a&copy=%D6"),
        (f"<meta charset=gbk>{refresh('0;url=/中?q=中')}".encode("gbk"), "", "/%E4%B8%AD?q=%D6%D0"),
    ],
)
def test_refresh(html, header, target):
    page = read(html, refresh=header)
    found = page.refresh and resolve(page.refresh, page.base, page.encoding)
    assert found == (target and f"http://site.test{target}")


def post(day, **more):
    return {"@type": "BlogPosting", "headline": day, "dateModified": day, **more}


DAY, OTHER = "2024-03-01", "2023-01-01"


@pytest.mark.parametrize(
    ("html", "modified", "published"),
    [
        (ld({"upDate": DAY, "pubDate": OTHER}), DAY, OTHER),
        (ld({"@graph": [{"@type": "WebSite", "dateModified": OTHER}, post(DAY)]}), DAY, None),
        (ld([{"mainEntity": {"datePublished": {"@value": DAY}}}]), None, DAY),
        (ld(post(DAY, comment=[{"datePublished": OTHER}])), DAY, None),
        (ld({"@type": "Comment", "datePublished": DAY}), None, None),
        (ld([post(OTHER, url="/x"), post(DAY, url="/y")]), None, None),
        (ld(post(OTHER, url="/x")) + ld(post(DAY, url=URL)), DAY, None),
        (ld({"@type": "ItemList", "itemListElement": [post(DAY)]}), None, None),
        (ld(f'// note\n{{"url": "http://x", "upDate": "{DAY}", "a": "\n",}};'), DAY, None),
        (ld(f'{{"title": "a "quoted" word", "pubDate": "{DAY}"}}'), None, DAY),
        (ld({"dateModified": "2099-01-01"}) + meta("article:modified_time", DAY), DAY, None),
        (ld({"dateModified": "1970-01-01", "datePublished": 5}), None, None),
        (ld({"dateModified": "2025-06-01T11:59:59"}), None, None),
        (f'<meta property="article:published_time" content="{DAY}">', None, DAY),
        (ld("[" * 5000), None, None),
    ],
    ids=lambda value: str(value)[35:80],
)
def test_stated_times(html, modified, published):
    page = read(html)
    assert page.dates.modified == (modified and parse_time(modified))
    assert page.dates.published == (published and parse_time(published))


@pytest.mark.parametrize(
    ("html", "is_article"),
    [
        (ld({"@type": ["NewsArticle"]}), True),
        ('<meta property="og:type" content="article">', True),
        (ld({"pubDate": DAY}), True),
        (ld([post(DAY), post(OTHER)]), False),
        ("<article>text</article>", False),
    ],
)
def test_articles(html, is_article):
    assert read(html).is_article is is_article


@pytest.mark.parametrize(
    ("declared", "vary", "device"),
    [
        ("Mobile, PC", "", "pc,mobile"),
        ("pc,mobile", "Accept-Encoding, User-Agent", "htmladapt"),
        ("mobile", "User-Agent", "mobile"),
        ("pc", "User-Agent", None),
        ("", "User-Agent", None),
    ],
)
def test_device(declared, vary, device):
    assert read(meta("applicable-device", declared), vary=vary).device == device


@pytest.mark.parametrize(
    ("title", "body", "is_directory"),
    [
        ("Index of /up", "<h1>Index of /up</h1>", True),
        ("Directory listing for /up/", "<h1>Directory listing for /up/</h1>", True),
        ("site.test - /up/", "<H1>site.test - /up/</H1><pre><A HREF=/>[To Parent]</A></pre>", True),
        ("Index of /proc explained - Blog", "<h1>Index of /proc explained</h1>", False),
        ("Index of terms", "<h1>Index of terms</h1>", False),
    ],
)
def test_directory_listings(title, body, is_directory):
    assert read(f"<title>{title}</title>{body}").is_directory is is_directory


BUNDLE = '<script src="/js/app.3f2a.js"></script>'
TRACKER = '<script src="https://hm.baidu.com/hm.js"></script>'


@pytest.mark.parametrize(
    ("body", "is_shell"),
    [
        ('<script>document.cookie="ok=1";location.reload()</script>', True),
        ("<script>location.href='/home/'</script>", True),
        (
            f"<noscript>Please enable JavaScript to continue.</noscript><div id=app></div>{BUNDLE}",
            True,
        ),
        (f"<div id=root><style>p{{}}</style><p>Loading…</p></div>{BUNDLE}", True),
        (f"<app-root></app-root>{BUNDLE}", True),
        (f"<div id=app><img src=/spin.gif>正在加载系统资源，请耐心等待</div>{BUNDLE}", True),
        (f'<div id=app></div><a href="https://beian.test/">京ICP备1号</a>{BUNDLE}', True),
        ("<div id=app>{{ title }}</div><script>new Vue({el: '#app'})</script>", True),
        (f"<div id=shop></div>{BUNDLE}", True),
        (f"<div id=app>Opening soon</div>{BUNDLE}", False),
        (f"<p>Opening soon</p>{BUNDLE}", False),
        (f"<div id=root></div>{TRACKER}", False),
        (f"<img src=/poster.jpg>{BUNDLE}", False),
        (f"<div id=app></div><nav><a href=/news>News</a></nav>{BUNDLE}", False),
        (f"{BUNDLE}<frameset><frame src=/a></frameset>", False),
    ],
)
def test_app_shells(body, is_shell):
    assert read(f"<title>Shop</title>{body}").is_shell is is_shell


def test_thousands_of_unclosed_mounts_are_still_a_shell():
    assert read(f"{BUNDLE}{'<div id=app>' * 20_000}").is_shell


def test_hash_routes():
    hrefs = ["#top", "#/", "#/a", "#/a", "/#!/b", "http://other.test/#/c", "http://site.test/#/d"]
    page = read("".join(f'<a href="{href}">x</a>' for href in hrefs))
    assert page.hash_routes == ["#/a", "/#!/b", "http://site.test/#/d"]
