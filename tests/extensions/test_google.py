"""Google's extensions from a real crawl, read back by an independent parser."""

import gzip
import json
from datetime import UTC, datetime, timedelta

from lxml import etree
from usp.fetch_parse import XMLSitemapParser
from usp.web_client.abstract_client import LocalWebClient

from tests.support.pages import articles, error, file, page

GOOGLE = ("--profile", "google")
# The parser passes over video entries, so lxml reads those.
VIDEO = "{http://www.google.com/schemas/sitemap-video/1.1}"
NOW = datetime.now(UTC).replace(microsecond=0)


def read_back(sitecomb, name="sitemap.xml"):
    """The pages of a published file, by path on the test's site, else by URL."""
    data = sitecomb.files()[name]
    text = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
    parser = XMLSitemapParser("http://example.test/", text, 0, LocalWebClient(), set())
    return {found.url.removeprefix(sitecomb.site.origin): found for found in parser.sitemap().pages}


def images(found):
    return [image.loc for image in found.images or ()]


def described(**node):
    return f'<script type="application/ld+json">{json.dumps(node)}</script>'


def translated(*links, head="", **versions):
    tags = "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="{href}">'
        for code, href in versions.items()
    )
    return page(*links, head=tags + head)


def story(age, title):
    when = (NOW - timedelta(hours=age)).isoformat()
    return page(head=described(**{"@type": "NewsArticle"}, headline=title, datePublished=when))


def test_images_lazy_ones_too(site, sitecomb):
    site.routes["/"] = page(
        text='茶<img src="/茶.jpg?w=1&amp;h=2">'
        '<img src="/img/loading.gif" data-original="lazy.jpg">'
        '<img src="data:," data-srcset="/s.jpg 100w, /l.jpg 900w"><img src="/logo.png">'
        '<img loading="lazy" src="//cdn.example.test/c.webp">'
        '<img src="http://me:secret@cdn.example.test/private.jpg">'
        '<picture><source srcset="/p.avif"><img src="/p.jpg"></picture>',
        body='<footer><img src="/licence.png"></footer>',
    )

    sitecomb.crawl(*GOOGLE, "--images")

    own = [site.url(path) for path in ("/%E8%8C%B6.jpg?w=1&h=2", "/lazy.jpg", "/l.jpg")]
    expected = [*own, "http://cdn.example.test/c.webp", site.url("/p.jpg")]
    assert images(read_back(sitecomb)["/"]) == expected
    assert not [target for target in site.targets if ".jpg" in target]


def test_alternates_are_listed_pages_that_link_back(site, sitecomb):
    group = {"zh_CN": "/", "en": "/en?utm_source=x", "x_default": "/"}
    strays = {"fr": "/fr", "de": "/de", "ja": "/ja", "ko": "/ko", "ru": "http://other.test/"}
    site.routes = {
        "/": translated(**group, **strays, es="/es"),
        "/en": translated(**group),
        "/es": page(headers={"Link": '</>; rel="alternate"; hreflang="zh-CN"'}),
        "/fr": page(),
        "/de": translated(**group, head='<meta name="googlebot" content="noindex">'),
        "/ja": error(404),
        "/ko": translated(ko="/ko"),
    }

    sitecomb.crawl(*GOOGLE, "--hreflang")

    found = {path: dict(each.alternates or ()) for path, each in read_back(sitecomb).items()}
    both = {"zh-cn": site.url("/"), "x-default": site.url("/"), "en": site.url("/en")}
    spanish = {"es": site.url("/es")}
    assert found == {
        "/": both | spanish,
        "/en": both,
        "/es": spanish | {"zh-cn": site.url("/")},
        "/fr": {},
        "/ko": {},
    }


def test_alternates_across_subdomains(site, sitecomb):
    versions = {"zh": "http://example.test/", "en": "http://en.example.test/"}
    site.routes = dict.fromkeys(versions.values(), translated(**versions))

    sitecomb.crawl(*GOOGLE, "--hreflang", "--subdomains", site=versions["zh"])

    for name, code in (("sitemap.xml", "zh"), ("en.example.test/sitemap.xml", "en")):
        assert dict(read_back(sitecomb, name)[versions[code]].alternates) == versions


def test_a_page_that_names_only_itself_and_strays_has_no_alternates(site, sitecomb):
    site.routes = {"/": translated(zh="/", x_default="/", en="/en"), "/en": translated(en="/en")}

    sitecomb.crawl(*GOOGLE, "--hreflang")

    assert not any(found.alternates for found in read_back(sitecomb).values())


def test_videos(site, sitecomb):
    video = {"@type": "VideoObject", "name": "泡茶 & <品茶>", "description": "三分钟学会"}
    whole = video | {"thumbnailUrl": ["/t.jpg"], "contentUrl": "/v.mp4", "duration": "PT3M5S"}
    site.routes = {
        "/": page("/bare", "/own", head=described(**whole, uploadDate="2024-03-02T10:00:00+08:00")),
        "/bare": page(head=described(**video)),
        # Google refuses a player that is the page itself.
        "/own": page(head=described(**video, thumbnailUrl="/t.jpg", embedUrl="/own")),
    }

    sitecomb.crawl(*GOOGLE, "--videos")

    assert set(read_back(sitecomb)) == {"/", "/bare", "/own"}
    (written,) = etree.fromstring(sitecomb.files()["sitemap.xml"]).iter(f"{VIDEO}video")
    assert [(tag.tag.removeprefix(VIDEO), tag.text) for tag in written] == [
        ("thumbnail_loc", site.url("/t.jpg")),
        ("title", "泡茶 & <品茶>"),
        ("description", "三分钟学会"),
        ("content_loc", site.url("/v.mp4")),
        ("duration", "185"),
        ("publication_date", "2024-03-02T10:00:00+08:00"),
    ]


def test_news_holds_two_days_and_stays_on_a_quiet_day(site, sitecomb):
    site.routes = {
        "/": page("/new", "/old"),
        "/new": story(47, "新茶 & 旧友"),
        "/old": story(49, "旧闻"),
    }

    sitecomb.crawl(*GOOGLE, "--news", "茶报")

    ((path, found),) = read_back(sitecomb, "sitemap-news.xml").items()
    news = found.news_story
    assert (path, news.title, news.publish_date) == (
        "/new",
        "新茶 & 旧友",
        NOW - timedelta(hours=47),
    )
    assert (news.publication_name, news.publication_language) == ("茶报", "zh-cn")

    site.routes["/new"] = story(50, "新茶 & 旧友")
    sitecomb.crawl(*GOOGLE, "--news", "茶报")

    assert not read_back(sitecomb, "sitemap-news.xml")
    sitecomb.run("validate", sitecomb.output / "sitemap-news.xml", "--profile", "google")


def test_parts_split_by_their_bytes_before_gzip(site, sitecomb):
    def gallery(visit):
        folder = visit.target + "/" + "a&" * 700
        return page(text="".join(f'<img src="{folder}/{n}.jpg">' for n in range(1000)))

    site.routes = dict.fromkeys(articles(13), gallery) | {"/": articles(13)["/"]}

    sitecomb.crawl(*GOOGLE, "--images", "--gzip")

    parts = ("sitemap.xml.gz", "sitemap-2.xml.gz")
    assert set(sitecomb.files()) == {*parts, "sitemap-index.xml"}
    assert 47_000_000 < len(gzip.decompress(sitecomb.files()[parts[0]])) < 52_428_800
    counts = [len(images(found)) for part in parts for found in read_back(sitecomb, part).values()]
    assert counts == [0] + 13 * [1000]


def test_options_take_effect_on_an_unchanged_site(site, sitecomb):
    site.etags = True
    site.routes = {"/": page("/a", text='茶<img src="/tea.jpg">'), "/a": story(1, "新茶")}
    sitecomb.crawl(*GOOGLE)
    plain = sitecomb.files()

    sitecomb.crawl(*GOOGLE, "--images")
    assert images(read_back(sitecomb)["/"]) == [site.url("/tea.jpg")]

    sitecomb.crawl(*GOOGLE, "--news", "茶报")
    assert site.visits_to("/a")[0].status == 304
    assert set(read_back(sitecomb, "sitemap-news.xml")) == {"/a"}

    sitecomb.crawl(*GOOGLE)
    assert sitecomb.files() == plain


def test_both_profiles_from_one_fetch(site, sitecomb):
    paths = ("/no-baidu", "/no-google", "/closed-to-baidu", "/closed-to-google")
    site.routes = {
        "/robots.txt": file(
            "User-agent: Baiduspider\nDisallow: /closed-to-baidu\n\n"
            "User-agent: Googlebot\nDisallow: /closed-to-google\n"
        ),
        "/": page(*paths, text='茶<img src="/tea.jpg">'),
        "/no-baidu": page(head='<meta name="Baiduspider" content="noindex">'),
        "/no-google": page(headers={"X-Robots-Tag": "googlebot: noindex"}),
        "/closed-to-baidu": page(),
        "/closed-to-google": page(),
    }

    outcome = sitecomb.crawl("--profile", "both", "--images", "--gzip")

    assert set(read_back(sitecomb)) == {"/", "/no-google", "/closed-to-google"}
    google = read_back(sitecomb, "google/sitemap.xml.gz")
    assert set(google) == {"/", "/no-baidu", "/closed-to-baidu"}
    assert images(google["/"]) == [site.url("/tea.jpg")]
    assert b"image" not in sitecomb.files()["sitemap.xml"]
    assert [len(site.visits_to(path)) for path in ("/", *paths)] == [1] * 5
    assert site.url("/google/sitemap.xml.gz") in outcome.text
