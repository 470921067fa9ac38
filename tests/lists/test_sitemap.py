import gzip

import pytest

from crawler.errors import SitecombError
from crawler.lists.document import MAX_SITEMAP_BYTES, unpack
from crawler.lists.markup import MAX_DEPTH, MAX_ENTRY
from crawler.lists.sitemap import SitemapItem, read_sitemap

NS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
A, B = "https://shop.test/a?x=1&y=2", "https://shop.test/新闻"
BODY = f"<url><loc>{A.replace('&', '&amp;')}</loc></url>\n<url><loc>{B}</loc></url>"
CLEAN = f"{HEAD}<urlset {NS}>\n{BODY}\n</urlset>\n"


def locs(data):
    return [item.loc for item in read_sitemap(data.encode() if isinstance(data, str) else data)]


FORMS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "bom and blank lines": "\ufeff\r\n\r\n  " + CLEAN,
    "gbk": CLEAN.replace("UTF-8", "gb2312").encode("gbk"),
    "gbk that claims utf-8": CLEAN.encode("gbk"),
    "utf-8 that claims gbk": CLEAN.replace("UTF-8", "gbk"),
    "utf-16": CLEAN.encode("utf-16"),
    "no namespace": f"<urlset>{BODY}</urlset>",
    "wrong namespace": CLEAN.replace("www.sitemaps.org", "www.google.com"),
    "prefixed": CLEAN.replace("<url", "<s:url")
    .replace("</url", "</s:url")
    .replace("xmlns", "xmlns:s"),
    "raw ampersand": CLEAN.replace("&amp;", "&"),
    "numeric reference": CLEAN.replace("&amp;", "&#038;"),
    "cdata": CLEAN.replace("&amp;", "&")
    .replace("<loc>", "<loc>\n<![CDATA[ ")
    .replace("</loc>", "]]></loc>"),
    "comment in loc": CLEAN.replace("x=1", "x<!-- a & b -->=1"),
    "stylesheet": CLEAN.replace("<urlset", '<?xml-stylesheet href="s.xsl"?><urlset'),
    "image": CLEAN.replace(
        "<url>", '<url xmlns:i="urn:i"><i:image><i:loc>i.png</i:loc></i:image><i:loc>j</i:loc>'
    ),
    "undeclared prefix": CLEAN.replace("</url>", '<mobile:mobile type="mobile"/></url>'),
    "control character": CLEAN.replace("</url>", "\x08</url>"),
    "junk after the end": CLEAN + "<script>count()</script>",
    "text": f"\ufeff{A}\r\n\r\n  {B}\r\n",
    "gzipped gbk text": gzip.compress(f"{A}\n{B}".encode("gbk")),
    "rss": f"<rss><channel><link>https://shop.test/</link><item><link>{A}</link></item>"
    f"<item><title>&nbsp;</title><guid>{B}</guid></item></channel></rss>",
    "atom": f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link rel="edit" '
    f'href="/e"/><link href="{A}"/></entry><entry><link href="{B}"/></entry></feed>',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_urls(form):
    assert locs(FORMS[form]) == [A, B]


def test_an_index_with_its_dates_and_lines():
    index = (
        f"\n\n{HEAD}<sitemapindex {NS}>\n<sitemap><lastmod> 2024-03-01 </lastmod>\n"
        "<loc>/1.xml</loc></sitemap>\n<sitemap>/2.xml</sitemap></sitemapindex>"
    )
    assert list(read_sitemap(index.encode())) == [
        SitemapItem("/1.xml", "2024-03-01", True, 6),
        SitemapItem("/2.xml", None, True, 7),
    ]


def test_a_parameter_named_like_an_entity_stays():
    url = "https://shop.test/?a=1&copy=2&reg;&lt=3"
    assert locs(f"<urlset><url><loc>{url}</loc></url></urlset>") == [url]


def test_mending_and_lines_hold_across_blocks():
    urls = [f"https://shop.test/?n={n}&m" for n in range(70_000)]
    wrapped = (f"<![CDATA[{url}]]>" if n % 3 else url for n, url in enumerate(urls))
    body = "".join(f"<url><x><![CDATA[<b>&<b>]]></x><loc>{url}</loc></url>\n" for url in wrapped)
    items = list(read_sitemap(f"<urlset>\n{body}</urlset>".encode()))
    assert [(item.loc, item.line) for item in items] == list(
        zip(urls, range(2, 70_002), strict=True)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("shift", range(-3, 3))
def test_the_first_chinese_comes_late_and_across_a_block(encoding, shift):
    filler = "https://shop.test/".ljust((1 << 18) + shift - len("\nhttps://shop.test/"), "x")
    assert locs(f"{filler}\n{B}\n".encode(encoding))[1] == B


def test_a_cut_file_gives_its_whole_entries_and_then_fails():
    items = read_sitemap(CLEAN[: CLEAN.index("新")].encode())
    assert next(items).loc == A
    with pytest.raises(SitecombError, match="cut short at line 4"):
        next(items)


REFUSED = {
    "HTML page": "<!DOCTYPE html><html><body><a href=x>Not found</body></html>",
    "root must be urlset": "<error><urlset/></error>",
    "neither XML nor a URL": "404 page not found",
    "not text": b"\x89PNG\r\n\x1a\n\xff\xff",
    "gzip data is damaged": gzip.compress(CLEAN.encode())[:-20],
    "never expanded": '<!DOCTYPE urlset [<!ENTITY a "b">]><urlset><url>&a;</url></urlset>',
    f"over {MAX_DEPTH} elements deep": "<urlset>" + "<url>" * (MAX_DEPTH + 2),
    "An entry holds over": "<urlset><url>" + "<a>some words</a>" * (MAX_ENTRY // 16),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_no_sitemap_is_refused_by_name(cause):
    with pytest.raises(SitecombError, match=cause):
        locs(REFUSED[cause])


def test_an_external_dtd_is_not_requested(site):
    assert locs(f'<!DOCTYPE urlset SYSTEM "{site.url("/d.dtd")}"><urlset>{BODY}</urlset>') == [A, B]
    assert not site.visits


def test_size_is_limited_after_gunzip():
    with pytest.raises(SitecombError, match="128 MiB"):
        locs(gzip.compress(b"\n" * (1 << 20)) * ((MAX_SITEMAP_BYTES >> 20) + 1))


def test_unpack():
    assert unpack(gzip.compress(b"<urlset/>")) == unpack(b"<urlset/>") == b"<urlset/>"
