import dataclasses
import io
import time
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from usp.tree import sitemap_from_str

from crawler.config.options import CrawlOptions
from crawler.errors import SitecombError
from crawler.exporters import is_ours
from crawler.exporters.entry import Entry, Sitemap
from crawler.exporters.export import write_all
from crawler.exporters.profiles import NAMESPACES, PROFILES
from crawler.exporters.writer import Export

ROOT = "https://shop.test/"
BAIDU, GOOGLE = PROFILES["baidu"], PROFILES["google"]
EVENING = int(datetime(2024, 3, 1, 18, 30, 5, tzinfo=UTC).timestamp())
VIDEO = {
    "thumbnail": ROOT + "t.jpg",
    "title": "开箱",
    "description": "A & B",
    "content": ROOT + "v.mp4",
}


class Memory(io.BytesIO):
    def finish(self, urls):
        self.urls = urls


def export(entries, profile=BAIDU, dead=(), moved=(), max_urls=50_000, extensions=False, **options):
    """The files by name, and whether one txt file would do."""
    files = {}
    sitemap = Sitemap(profile.name, ROOT[:-1], "", ROOT, iter(entries), iter(dead), iter(moved))
    options = CrawlOptions.model_construct(max_urls_per_file=max_urls, images=extensions, **options)
    fits = write_all(
        Export(sitemap, profile, options, lambda name, _: files.setdefault(name, Memory()))
    )
    for name, file in files.items():
        assert file.urls == len(urls_in(name, file.getvalue()))
        assert file.urls or name == "sitemap-news.xml"
    return {name: file.getvalue() for name, file in files.items()}, fits


def urls_in(name, data):
    if name.endswith(".txt"):
        return data.decode().splitlines()
    return [record.findtext("{*}loc") for record in etree.fromstring(data)]


def listing(files):
    return {name: urls_in(name, data) for name, data in files.items()}


def pages(count):
    return [Entry(f"{ROOT}{n}") for n in range(count)]


def read_back(data):
    return list(sitemap_from_str(data.decode()).all_pages())


@pytest.mark.parametrize(
    ("profile", "lastmod"), [(BAIDU, "2024-03-02"), (GOOGLE, "2024-03-02T02:30:05+08:00")]
)
def test_fields_in_the_schemas_order(profile, lastmod):
    url = ROOT + "p?a=1&b='2'"
    files, _ = export([Entry(url, EVENING, "daily", 0.85), Entry(ROOT, priority=0)], profile)
    root = etree.fromstring(files["sitemap.xml"])
    assert root.nsmap == {None: NAMESPACES["sitemap"]}
    assert [[(etree.QName(field).localname, field.text) for field in url] for url in root] == [
        [("loc", url), ("lastmod", lastmod), ("changefreq", "daily"), ("priority", "0.85")],
        [("loc", ROOT), ("priority", "0.0")],
    ]
    assert read_back(files["sitemap.xml"])[0].priority == Decimal("0.85")


def test_our_xml_is_recognised():
    files, _ = export(pages(2), max_urls=1)
    assert all(is_ours(data[:100]) for data in files.values())
    assert not is_ours(b'<?xml version="1.0" encoding="UTF-8"?>\n<urlset>')


def test_parts_index_and_dead_links():
    files, fits = export(pages(3), dead=[ROOT + name for name in "xyz"], format="both", max_urls=2)
    assert listing(files) == {
        "sitemap.xml": [ROOT + "0", ROOT + "1"],
        "sitemap-2.xml": [ROOT + "2"],
        "sitemap.txt": [ROOT + "0", ROOT + "1"],
        "sitemap-2.txt": [ROOT + "2"],
        "sitemap-index.xml": [ROOT + "sitemap.xml", ROOT + "sitemap-2.xml"],
        "dead-links.txt": [ROOT + "x", ROOT + "y", ROOT + "z"],
    }
    assert not fits


def test_no_entries_give_no_files():
    assert export([], GOOGLE, format="both") == ({}, False)


def test_pair_files_are_baidus_and_split_only_at_its_limit():
    moved = [(f"{ROOT}old/{n}", f"{ROOT}{n}") for n in range(50_001)]
    files = listing(export([], moved=moved, max_urls=2)[0])
    assert {name: len(lines) for name, lines in files.items()} == {
        "url-changes.txt": 50_000,
        "url-changes-2.txt": 1,
    }
    assert files["url-changes.txt"][0] == f"{ROOT}old/0 {ROOT}0"
    assert not export([], GOOGLE, moved=moved)[0]


@pytest.mark.parametrize(("profile", "limit"), [(BAIDU, 256), (GOOGLE, 2047)])
def test_long_urls_go_to_their_own_file(profile, limit):
    fits = ROOT.ljust(limit, "&")
    files, one_txt = export([Entry(fits + "a"), Entry(fits)], profile)
    assert listing(files) == {"sitemap.xml": [fits], "sitemap-long.txt": [fits + "a"]}
    assert one_txt


def test_only_long_urls():
    urls = [ROOT + "中" * 90, ROOT + "b" * 300]
    files, _ = export(map(Entry, urls), max_urls=1)
    assert listing(files) == {"sitemap-long.txt": urls[:1], "sitemap-long-2.txt": urls[1:]}
    assert listing(export(map(Entry, urls), format="txt")[0]) == {"sitemap.txt": urls}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    paths=st.lists(st.text("a&'中", max_size=40), min_size=1, max_size=30),
    copies=st.sampled_from([1, 20]),
    max_urls=st.integers(1, 400),
    max_bytes=st.integers(500, 20_000),
)
def test_parts_are_full_within_limits_and_in_order(paths, copies, max_urls, max_bytes):
    urls = [ROOT + path for path in paths] * copies
    profile = dataclasses.replace(BAIDU, max_bytes=max_bytes)
    files, _ = export(map(Entry, urls), profile, format="both", max_urls=max_urls)
    assert max(map(len, files.values())) < max_bytes
    for suffix, head_lines in ((".xml", 3), (".txt", 0)):
        names = [name for name in files if name.endswith(suffix) and "index" not in name]
        parts = [urls_in(name, files[name]) for name in names]
        assert [url for part in parts for url in part] == urls
        assert max(map(len, parts)) <= max_urls
        for name, part, following in zip(names, parts, names[1:], strict=False):
            record = files[following].splitlines(keepends=True)[head_lines]
            assert len(part) == max_urls or len(files[name] + record) >= max_bytes


def test_a_file_stays_under_the_byte_limit():
    size = len(export(pages(9))[0]["sitemap.xml"])
    files, fits = export(pages(9), dataclasses.replace(BAIDU, max_bytes=size))
    assert listing(files)["sitemap-2.xml"] == [ROOT + "8"]
    assert fits
    files, fits = export(pages(9), dataclasses.replace(BAIDU, max_bytes=size + 1))
    assert (list(files), fits) == (["sitemap.xml"], False)


def test_an_entry_larger_than_a_file_is_an_error():
    with pytest.raises(SitecombError, match="too large"):
        export(pages(1), dataclasses.replace(BAIDU, max_bytes=100))


def test_mobile_tags():
    devices = ["mobile", "pc,mobile", "htmladapt", "pc", None]
    entries = [Entry(f"{ROOT}{n}", mobile=device) for n, device in enumerate(devices)]
    root = etree.fromstring(export(entries, mobile=True)[0]["sitemap.xml"])
    tags = root.iter(f"{{{NAMESPACES['mobile']}}}mobile")
    assert [tag.get("type") for tag in tags] == devices[:3]
    assert b"mobile" not in export(entries)[0]["sitemap.xml"]
    assert b"mobile" not in export(entries, GOOGLE, mobile=True)[0]["sitemap.xml"]


def test_extensions_only_for_google_and_when_asked():
    news = {"title": "T", "language": "en", "published": int(time.time())}
    entries = [Entry(ROOT, extras={"images": [ROOT + "a.png"], "news": news})]
    plain = export([Entry(ROOT)])
    assert export(entries, extensions=True, news="Daily", gzip=True) == plain
    assert export(entries, GOOGLE) == plain


def test_images_and_alternates():
    images = [f"{ROOT}i?n={n}&w=9" for n in range(1_005)]
    alternates = {"en": ROOT + "en?a&b", "x-default": ROOT, "zh-CN": ROOT}
    extras = {"images": [images[0], *images], "alternates": alternates}
    files, _ = export([Entry(ROOT, extras=extras)], GOOGLE, extensions=True)
    (page,) = read_back(files["sitemap.xml"])
    assert [image.loc for image in page.images] == images[:1_000]
    assert dict(page.alternates) == alternates


def test_videos():
    videos = [
        VIDEO | {"title": "a\x00b\ud800 <c>\n\uffff", "duration": 60, "published": EVENING},
        VIDEO | {"description": "长" * 3_000, "duration": 99_999, "player": ROOT + "p"},
        VIDEO | {"title": "\x01"},
        VIDEO | {"content": ""},
    ]
    files, _ = export([Entry(ROOT, extras={"videos": videos})], GOOGLE, extensions=True)
    found = etree.fromstring(files["sitemap.xml"]).iter(f"{{{NAMESPACES['video']}}}video")
    first, second = ({etree.QName(f).localname: f.text for f in video} for video in found)
    assert list(first.items()) == [
        ("thumbnail_loc", ROOT + "t.jpg"),
        ("title", "ab <c>"),
        ("description", "A & B"),
        ("content_loc", ROOT + "v.mp4"),
        ("duration", "60"),
        ("publication_date", "2024-03-02T02:30:05+08:00"),
    ]
    assert (len(second["description"]), second["player_loc"]) == (2_048, ROOT + "p")
    assert "duration" not in second
    assert [page.url for page in read_back(files["sitemap.xml"])] == [ROOT]


def story(age):
    news = {"title": "要闻 & \x0b<1>", "language": "zh-CN", "published": int(time.time()) - age}
    return Entry(f"{ROOT}{age}", extras={"news": news})


def test_news_holds_the_last_two_days():
    entries = [story(47 * 3_600), Entry(ROOT), story(49 * 3_600), story(60)]
    newest, older = read_back(export(entries, GOOGLE, news="晚报 & Co")[0]["sitemap-news.xml"])
    assert (newest.url, older.url) == (entries[3].url, entries[0].url)
    news = newest.news_story
    assert (news.title, news.publication_name) == ("要闻 & <1>", "晚报 & Co")
    assert news.publication_language == "zh-cn"
    assert news.publish_date.timestamp() == entries[3].extras["news"]["published"]
    assert listing(export([story(49 * 3_600)], GOOGLE, news="Daily")[0])["sitemap-news.xml"] == []


def test_news_keeps_the_newest_thousand():
    files, _ = export(map(story, range(12_000, 0, -10)), GOOGLE, news="Daily")
    assert listing(files)["sitemap-news.xml"] == [f"{ROOT}{n}" for n in range(10, 10_001, 10)]
