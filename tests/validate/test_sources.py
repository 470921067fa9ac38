import gzip
import time

import pytest

from crawler.errors import UsageError
from crawler.exporters.profiles import NAMESPACES
from crawler.validate.sources import validate
from tests.support.site import Answer


def index(*locs):
    entries = "".join(f"<sitemap><loc>{loc}</loc></sitemap>\n" for loc in locs)
    root = f'<sitemapindex xmlns="{NAMESPACES["sitemap"]}">'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n{entries}</sitemapindex>'


def codes(source, profile="google"):
    return [sorted(file.counts) for file in validate(str(source), profile).files]


def test_an_index_is_followed_on_its_own_origin_only(site, other_site):
    parts = [site.url(path) for path in ("/1.gz", "/2.txt", "/gone.xml", "/away", "/inner.xml")]
    site.routes = {
        "/index.xml": Answer(index(*parts, other_site.url("/3.txt"))),
        "/1.gz": Answer(gzip.compress(site.url("/a").encode())),
        "/2.txt": Answer(site.url("/a")),
        "/away": Answer(status=302, headers={"Location": other_site.url("/4.txt")}),
        "/inner.xml": Answer(index(site.url("/index.xml"))),
    }
    assert codes(site.url("/index.xml")) == [
        ["other_host", "part_unchecked"],
        [],
        ["duplicate"],
        ["unreadable"],
        ["unreadable"],
        ["nested_index"],
    ]
    assert len(site.visits) == 6
    assert not other_site.visits


def test_the_final_address_sets_the_folder(site):
    site.routes = {
        "/sitemap.txt": Answer(status=301, headers={"Location": "/blog/sitemap.txt?v=a/b"}),
        "/blog/sitemap.txt?v=a/b": Answer(f"{site.url('/blog/a')}\n{site.url('/blogs')}"),
    }
    found = validate(site.url("/sitemap.txt"), "google").files[0].findings
    assert [(f.code, f.line) for f in found] == [("redirect", None), ("other_folder", 2)]
    assert validate(site.url("/sitemap.txt"), "baidu").valid


def test_what_cannot_be_read_is_a_finding(site, dead_origin, tmp_path):
    site.routes = {"/loop": Answer(status=302, headers={"Location": "/loop"})}
    for source in (dead_origin, site.url("/loop"), tmp_path / "nowhere.xml", tmp_path):
        assert codes(source) == [["unreadable"]]


def test_a_password_is_never_repeated(site):
    site.routes = {"/s.txt": Answer("https://me:secret@else.test/a b")}
    for path in ("/s.txt", "/gone"):
        result = validate(site.url(path).replace("//", "//me:secret@"), "google")
        assert not result.valid
        assert "secret" not in str(result.to_json())


def test_an_index_on_disk_finds_the_parts_beside_it(tmp_path):
    (tmp_path / "www/en").mkdir(parents=True)
    for name in ("www/1.txt", "www/en/1.txt", "outside.txt"):
        (tmp_path / name).write_text(f"https://shop.test/{name}")
    parts = ("maps/1.txt", "maps/en/1.txt", "..%2Foutside.txt", "x" * 230 + "%00")
    (tmp_path / "www/index.xml").write_text(index(*(f"https://shop.test/{p}" for p in parts)))
    assert codes(tmp_path / "www/index.xml") == [["part_unchecked"], [], []]
    assert codes(tmp_path / "www/index.xml", "baidu")[0] == ["index", "part_unchecked"]


def test_an_unknown_profile():
    with pytest.raises(UsageError, match="baidu, google"):
        validate("sitemap.xml", "bing")


def test_the_command(sitecomb):
    (sitecomb.folder / "good.txt").write_text("https://shop.test/\n")
    (sitecomb.folder / "bad.txt").write_text("/a\x1b[2J\n" * 12)
    assert "good.txt is valid for baidu" in sitecomb.run("validate", "good.txt").stdout
    outcome = sitecomb.run("validate", "bad.txt", "good.txt", "--json", code=1)
    assert r"line 1: error [not_url] /a\x1b[2J is not a full URL. Write" in outcome.stderr
    assert "not shown: 2." in outcome.stderr
    assert (outcome.json["valid"], outcome.json["errors"]) == (False, 12)
    assert [file["valid"] for file in outcome.json["files"]] == [False, True]


@pytest.mark.parametrize("profile", ["baidu", "google"])
def test_what_build_writes_is_valid(sitecomb, profile):
    paths = ["", "a?x=1&y[]=2", "新闻", "100%", "it's|{b}", "l" * 300, "m" * 2100]
    today = time.strftime("%Y-%m-%d", time.gmtime())
    rows = "".join(f"https://shop.test/{path}\t{today}\n" for path in paths)
    (sitecomb.folder / "list.tsv").write_text(rows, encoding="utf-8")
    options = ("--profile", profile, "--format", "both", "--max-urls-per-file", 3)
    sitecomb.run("build", "list.tsv", "--output", sitecomb.output, *options)
    names = [name for name in sitecomb.files() if name.startswith("sitemap")]
    assert {"sitemap-long.txt", "sitemap-index.xml"} < set(names)
    for name in names:
        found = {code for file in codes(sitecomb.output / name, profile) for code in file}
        is_index = (name, profile) == ("sitemap-index.xml", "baidu")
        assert found - {"long_line"} == ({"index"} if is_index else set()), name


@pytest.mark.parametrize(
    ("named", "source", "expected"),
    [
        ("/google/1.txt", "/google/1.txt", [[]]),
        ("/google/index.xml", "/google/index.xml", [[], []]),
        ("/other.txt", "/google/1.txt", [["other_folder"]]),
    ],
)
def test_a_file_that_robots_txt_names_covers_its_host(site, named, source, expected):
    site.routes = {
        "/robots.txt": Answer(f"Sitemap: {site.url(named)}"),
        "/google/index.xml": Answer(index(site.url("/google/1.txt"))),
        "/google/1.txt": Answer(f"{site.url('/a')}\n{site.url('/b')}"),
    }
    assert codes(site.url(source)) == expected
    assert len(site.visits_to("/robots.txt")) == 1


def test_only_googles_news_file_may_be_empty(tmp_path):
    file = tmp_path / "sitemap.xml"
    root = f'<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="{NAMESPACES["sitemap"]}"'
    file.write_text(f'{root} xmlns:news="{NAMESPACES["news"]}"></urlset>')
    assert (codes(file), codes(file, "baidu")) == ([[]], [["empty"]])
    file.write_text(f"{root}></urlset>")
    assert codes(file) == [["empty"]]
