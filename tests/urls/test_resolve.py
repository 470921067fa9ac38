import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.urls.resolve import absolute, depends_on_base, resolve, resolve_header

ORIGIN = "https://site.test"
BASE = ORIGIN + "/dir/page?x=1"
VALID_TARGET = re.compile(r"(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*", re.ASCII)

pieces = [*"/\\?#%[]|^'\" \t.:@&=a中😀\x00\ud800", "..", "%2e", "%e4", "//", "http:", "https://"]
hrefs = st.lists(st.sampled_from(pieces), max_size=10).map("".join)
encodings = st.sampled_from(["UTF-8", "GBK", "gb18030", "Big5", "windows-1252", "ISO-2022-JP"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@pytest.mark.parametrize(
    ("href", "target"),
    [
        ("", "/dir/page?x=1"),
        ("#top", "/dir/page?x=1"),
        ("?", "/dir/page?"),
        ("../a/./b", "/a/b"),
        ("\\news\\1.html", "/news/1.html"),
        (" /o\tk\n", "/ok"),
        ("HTTPS://SITE.test:443", "/"),
        ("/s?b=2&a&a=1", "/s?b=2&a&a=1"),
        ("/%e4%B8%ad/a%2Fb%252F", "/%e4%B8%ad/a%2Fb%252F"),
        ("/中 文", "/%E4%B8%AD%20%E6%96%87"),
        ("/a|b^?c[]={`\\}", "/a%7Cb%5E?c%5B%5D=%7B%60%5C%7D"),
        ("/100%?p=%zz%4", "/100%25?p=%25zz%254"),
    ],
)
def test_spelling(href, target):
    assert resolve(href, BASE) == ORIGIN + target


@pytest.mark.parametrize(
    "href",
    ["mailto:a@b.test", "javascript:;", "ftp://a.test/", "http://[x/", "//a.test:x", "//a{b}/"],
)
def test_what_is_no_web_address(href):
    assert resolve(href, BASE) is None


@pytest.mark.parametrize(
    ("encoding", "text", "query"),
    [
        ("GBK", "中文", "%D6%D0%CE%C4"),
        ("GBK", "😀", "%26%23128512%3B"),
        ("gb18030", "😀", "%949%FC6"),
        ("Big5", "功", "%A5%5C"),
        ("Shift_JIS", "①", "%87@"),
        ("windows-874", "ก", "%A1"),
        ("UTF-16LE", "中", "%E4%B8%AD"),
    ],
)
def test_only_the_query_is_in_the_pages_charset(encoding, text, query):
    assert resolve(f"/中?q={text}#节?", BASE, encoding) == f"{ORIGIN}/%E4%B8%AD?q={query}"


def test_raw_bytes_in_a_header_are_escaped_as_they_are():
    assert resolve_header("/\xd6\xd0?q=\xe4\xb8\xa0", BASE) == ORIGIN + "/%D6%D0?q=%E4%B8%A0"
    location = "http://例子.test/".encode().decode("latin-1")
    assert resolve_header(location, BASE) == "http://xn--fsqu00a.test/"


def test_typed_urls():
    assert absolute("\ufeff\u3000http://例子.test/a#b\xa0") == "http://xn--fsqu00a.test/a"
    assert absolute("http://[::1]:81/[") == "http://[::1]:81/%5B"
    assert [absolute(text) for text in ("/a", "site.test", "", "http://a/\udcff")] == [None] * 4


def test_common_links_can_be_cached():
    assert not any(map(depends_on_base, ["/a?b", "/中", "//a.test/", "https://a.test/", "tel:1"]))


@seeded
@given(hrefs, encodings)
def test_results_are_valid_and_stable(href, encoding):
    url = resolve(href, BASE, encoding)
    if url is not None:
        assert VALID_TARGET.fullmatch(url.split("/", 3)[3])
        assert resolve(url, "http://else.test/", encoding) == absolute(url) == url


@seeded
@given(hrefs, encodings)
def test_a_cacheable_link_is_the_same_on_every_page(href, encoding):
    if not depends_on_base(href):
        assert resolve(href, BASE, encoding) == resolve(href, ORIGIN + "/")
