import gzip
from datetime import UTC, datetime

import pytest

from crawler.exporters.profiles import NAMESPACES
from crawler.validate.result import MAX_SHOWN
from crawler.validate.rules import RULES
from crawler.validate.sources import validate

A, B = "https://shop.test/a", "https://shop.test/b"
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
XMLNS = " ".join(f'xmlns:{k}="{v}"'.replace(":sitemap=", "=") for k, v in NAMESPACES.items())
NOW = datetime.now(UTC).isoformat()


def url(loc=A, more=""):
    return f"<url><loc>{loc}</loc>{more}</url>\n"


def urlset(*entries):
    """The first entry is on line 3."""
    return f"{HEAD}<urlset {XMLNS}>\n{''.join(entries)}</urlset>\n"


def one(more):
    return urlset(url(A, more))


def tags(prefix, **fields):
    return "".join(f"<{prefix}:{k}>{v}</{prefix}:{k}>" for k, v in fields.items() if v is not None)


def video(**changes):
    fields = {"thumbnail_loc": B, "title": "t", "description": "d", "player_loc": B} | changes
    return tags("video", video=tags("video", **fields))


def news(language="zh-cn", date=NOW, title="t"):
    publication = tags("news", name="n", language=language)
    fields = tags("news", publication=publication, publication_date=date, title=title)
    return tags("news", news=fields)


def links(**hrefs):
    return "".join(
        f'<xhtml:link rel="alternate" hreflang="{code}" href="{href}"/>'
        for code, href in hrefs.items()
    )


IMAGE = tags("image", image=tags("image", loc="https://cdn.test/i.png"))
RSS = f"{HEAD}<rss><channel><item><link>{A}</link></item></channel></rss>"
MOBILE = '<mobile:mobile type="pc,mobile"/>'


@pytest.fixture
def check(tmp_path):
    def check(content, profile="baidu"):
        file = tmp_path / "sitemap"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return validate(str(file), profile).files[0]

    return check


SOUND = [
    ("baidu", one("<lastmod>2024-02-29</lastmod><changefreq>never</changefreq>")),
    ("baidu", one(f"\n {MOBILE}\n <priority> 1 </priority>\n")),
    ("baidu", urlset(url(f"\n{A.ljust(256, 'a')}\n"), url(f"<![CDATA[{B}?a&b]]>"))),
    ("baidu", f"{A}\r\n{B.ljust(3000, 'b')}"),
    ("baidu", "http://[::1]:8080/a%5B\n"),
    ("google", "\ufeff" + one("<lastmod>2024-03-01T09:30Z</lastmod>" + IMAGE + video() + news())),
    ("google", urlset(url(A, links(en=A, de=B)), url(B, links(en=A, de=B)))),
    ("google", one(links(en=A, de="https://shop-de.test/"))),
    ("google", gzip.compress(one("").encode())),
    ("google", RSS),
]


@pytest.mark.parametrize(("profile", "content"), SOUND, ids=range(len(SOUND)))
def test_sound_files_have_no_finding(check, profile, content):
    assert check(content, profile).findings == []


E, W = "error", "warning"
BAIDU = [
    ("unreadable", E, 1, "<!doctype html><html><p>Hello"),
    ("empty", E, None, urlset()),
    ("empty", E, None, ""),
    ("too_many_urls", E, None, "".join(f"{A}{n}\n" for n in range(50_001))),
    ("too_large", E, None, f"{A}/".ljust(10_485_760, "a")),
    ("gzip", W, None, gzip.compress(A.encode())),
    ("encoding", E, None, A.encode("utf-16")),
    ("encoding", E, None, one("<!-- 新闻 -->").encode("gbk")),
    ("encoding", E, 1, one("").replace("UTF-8", "gb2312")),
    (
        "damaged_text",
        E,
        4,
        one("<!--新-->".ljust(1 << 19) + "\n<!--?-->").encode().replace(b"-?", b"-\xff"),
    ),
    ("bom", W, 1, "\ufeff" + A),
    ("blank", W, 2, f"{A}\n\n{B}"),
    ("feed", E, 2, RSS),
    ("malformed", E, 4, urlset(url(), "<url><loc></url>")),
    ("declaration", E, 1, one("").removeprefix(HEAD)),
    ("bad_declaration", E, 2, "\n" + one("")),
    ("bad_declaration", E, 1, one("").replace('version="1.0" ', "")),
    ("ampersand", E, 4, urlset(url(), url(B + "?a=1&b=2"))),
    ("control_character", E, 3, one("\x0b")),
    ("after_end", E, 5, one("") + "<br>"),
    ("prefix", E, 2, one("").replace("<urlset", '<urlset xsi:schemaLocation="x"')),
    ("namespace", W, 2, one("").replace(XMLNS, "")),
    ("unknown_tag", E, 3, one("<lastMod>2024-03-01</lastMod>")),
    ("unknown_tag", E, 4, urlset(url(), f"<loc>{B}</loc>")),
    ("unknown_tag", E, 3, urlset(url(A + "<b/>"))),
    ("stray_text", E, 3, one("2024-03-01")),
    ("missing_tag", E, 3, urlset(url(" "))),
    ("repeated_tag", E, 3, one(f"<loc>{B}</loc>")),
    ("tag_order", W, 3, one("<priority>1</priority><lastmod>2024-03-01</lastmod>")),
    ("not_url", E, 3, urlset(url("/a"))),
    ("not_url", E, 2, f"{A}\nhttps:/shop.test/b"),
    ("not_url", E, 1, f"网址\n{A}".encode("gbk")),
    ("url_characters", E, 2, f"{A}\n{B} 2024-03-01"),
    ("url_characters", E, 4, urlset(url(), url(B + "?a[]=1"))),
    ("url_characters", E, 4, urlset(url(), url(B + "100%"))),
    ("url_too_long", E, 4, urlset(url(), url(B.ljust(257, "b")))),
    ("not_encoded", W, 1, f"{A}/新闻".encode("gbk")),
    ("escaped_twice", W, 2, f"{A}\n{B}?a&amp;b"),
    ("fragment", W, 2, f"{A}\n{B}#top"),
    ("credentials", W, 1, "https://me:secret@shop.test/"),
    ("duplicate", W, 3, f"{A}\n{B}\n{A}"),
    ("other_host", W, 2, f"{A}\nhttps://shop.test.example.test/"),
    ("lastmod", E, 3, one("<lastmod>2023-02-29</lastmod>")),
    ("lastmod", E, 3, one("<lastmod/>")),
    ("lastmod_time", E, 3, one("<lastmod>2024-03-01T09:30:00+08:00</lastmod>")),
    ("lastmod_untrue", W, 3, one("<lastmod>2999-01-01</lastmod>")),
    ("changefreq", E, 3, one("<changefreq>Daily</changefreq>")),
    ("priority", E, 3, one("<priority>0,5</priority>")),
    ("priority", E, 3, one("<priority>1.01</priority>")),
    ("ignored_tag", W, 3, one(IMAGE)),
    ("mobile_type", E, 3, one('<mobile:mobile type="pc"/>')),
    ("mobile_untyped", W, 3, one("<mobile:mobile/>")),
]
GOOGLE = [
    ("encoding", E, None, one("<!-- 新闻 -->").encode("gbk")),
    ("declaration", W, 1, one("").removeprefix(HEAD)),
    ("namespace", E, 3, one(IMAGE).replace("image/1.1", "image/1.0")),
    ("url_too_long", E, 3, urlset(url(A.ljust(2048, "a")))),
    ("long_line", W, 1, A.ljust(2048, "a")),
    ("other_host", E, 2, f"{A}\nhttp://shop.test/"),
    ("lastmod", E, 3, one("<lastmod>2024-03-01T09:30:00</lastmod>")),
    ("lastmod", E, 3, one("<lastmod>2024-03-01T25:30:00Z</lastmod>")),
    ("ignored_tag", W, 3, one(MOBILE)),
    ("too_many_images", E, 3, one(IMAGE * 1001)),
    ("not_url", E, 3, one(IMAGE.replace("https://cdn.test", ""))),
    ("image_tag", W, 3, one(IMAGE.replace("<image:loc", "<image:title/><image:loc"))),
    ("missing_tag", E, 3, one(video(title=None))),
    ("missing_tag", E, 3, one(video(player_loc=None))),
    ("video_description", E, 3, one(video(description="d" * 2049))),
    ("video_duration", E, 3, one(video(duration="PT1M"))),
    ("missing_tag", E, 3, one(news(title=""))),
    ("publication_date", E, 3, one(news(date="today"))),
    ("too_many_news", E, 1003, urlset(*(url(f"{A}{n}", news()) for n in range(1001)))),
    ("news_language", E, 3, one(news("zh-CN"))),
    ("news_old", W, 3, one(news(date="2024-03-01"))),
    ("hreflang", E, 3, one(links(en_US=A))),
    *(("hreflang", E, 3, one(links(**{code: A}))) for code in ("en-UK", "es-419", "cn", "fil")),
    ("hreflang_self", E, 3, one(links(de=B))),
    ("hreflang_return", E, 3, urlset(url(A, links(en=A, de=B)), url(B))),
    (
        "hreflang_partial",
        W,
        3,
        urlset(url(A, links(en=A, de=B)), url(B, links(en=A, de=B, fr=B + "c"))),
    ),
]
CASES = [("baidu", *case) for case in BAIDU] + [("google", *case) for case in GOOGLE]


@pytest.mark.parametrize(
    ("profile", "code", "severity", "line", "content"),
    CASES,
    ids=[f"{case[0]}-{case[1]}" for case in CASES],
)
def test_one_fault_gives_one_finding(check, profile, code, severity, line, content):
    result = check(content, profile)
    assert [(f.code, f.severity, f.line) for f in result.findings] == [(code, severity, line)]
    assert result.valid == (severity == W)


def test_every_rule_has_a_case():
    between_files = {"index", "nested_index", "part_unchecked", "redirect", "other_folder"}
    assert {case[1] for case in CASES} | between_files == set(RULES)


def test_findings_are_capped_but_all_counted(check):
    result = check(urlset(*(url(f"/{n}") for n in range(3000))))
    assert (len(result.findings), result.counts) == (MAX_SHOWN, {"not_url": 3000})


def test_an_undeclared_prefix_does_not_hide_the_rest(check):
    entries = [url(f"{A}{n}", MOBILE) for n in range(3000)]
    result = check(urlset(*entries, url("/last")).replace("xmlns:mobile", "xmlns:m"))
    assert (set(result.counts), result.entries) == ({"prefix", "ignored_tag", "not_url"}, 3001)
