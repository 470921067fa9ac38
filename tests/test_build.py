from pathlib import Path

import pytest
from lxml import etree

from crawler.build import build
from crawler.config.options import FileOptions
from crawler.errors import BusyError, SitecombError, UsageError
from crawler.lists.spool import MAX_HOSTS
from crawler.store.location import locate

A, B, C = (f"https://shop.test/{name}" for name in "abc")
OUTPUT = Path("output/shop.test")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*lines, file=Path("urls.txt"), **options):
    if lines:
        file.write_text("\n".join(lines), encoding="utf-8")
    return build(file, FileOptions(**{"state": "state", **options}))


def listed(name="sitemap.xml"):
    root = etree.parse(OUTPUT / name).getroot()
    return [(url.findtext("{*}loc"), url.findtext("{*}lastmod")) for url in root]


def test_urls_keep_their_order_without_repeats_or_tracking():
    summary = run(B, A + "?utm_source=x", B + "#top", A, C + "?id=1&spm=2")
    assert listed() == [(B, None), (A, None), (C + "?id=1", None)]
    assert (summary.listed, summary.added, summary.removed, summary.warnings) == (3, 3, 0, [])


def test_changes_are_counted_against_the_last_build():
    run(A, B)
    summary = run(B, C, C + "2")
    assert (summary.listed, summary.added, summary.removed) == (3, 2, 1)


def test_dates_are_true_or_absent():
    rows = ["url,lastmod", f"{A},2024-03-01", f"{B},2999-01-01", f"{C},", f"{C},2021-05-06"]
    summary = run(*rows, f"{A},2020-01-01", file=Path("urls.csv"), profile="both")
    assert listed() == [(A, "2024-03-01"), (B, None), (C, "2021-05-06")]
    assert listed("google/sitemap.xml")[0] == (A, "2024-03-01T00:00:00+08:00")
    assert ["Line 3" in warning for warning in summary.warnings] == [True]


def test_the_commonest_host_gets_the_folder():
    mobile, plain = "https://m.shop.test/", "http://shop.test/old"
    summary = run(mobile, A, plain, B)
    assert listed() == [(A, None), (plain, None), (B, None)]
    assert listed("m.shop.test/sitemap.xml") == [(mobile, None)]
    assert summary.files[0].url == "https://shop.test/sitemap.xml"
    assert ["both http and https" in warning for warning in summary.warnings] == [True]


def test_a_long_list_keeps_its_order():
    urls = [f"https://{'m.' * (n % 3 == 0)}shop.test/{n}" for n in range(12_000)]
    assert run(*urls, *urls[:50], format="txt").listed == len(urls)
    assert (OUTPUT / "m.shop.test/sitemap.txt").read_text().split() == urls[::3]


def test_unusable_lines_are_numbered_and_capped():
    warnings = run(A, *(f"/path/{n}" for n in range(30))).warnings
    assert "Line 2 " in warnings[0]
    assert warnings[20:] == ["10 more lines have problems."]


def test_a_password_is_neither_published_nor_shown():
    summary = run("https://me:secret@shop.test/x", A + "/@me")
    assert listed() == [(A + "/@me", None)]
    assert len(summary.warnings) == 1
    assert "secret" not in str(summary)


def test_nothing_usable_leaves_the_files():
    run(A)
    with pytest.raises(SitecombError, match=r"(?s)no usable URL.*Line 1"):
        run("/a", "/b")
    assert listed() == [(A, None)]


def test_too_many_hosts_are_refused():
    with pytest.raises(UsageError, match="hosts"):
        run(*(f"https://h{n}.test/" for n in range(MAX_HOSTS + 1)))
    assert not Path("output").exists()


def test_the_list_may_be_the_file_that_is_replaced():
    OUTPUT.mkdir(parents=True)
    (copy,) = run("My pages", A, A, B, file=OUTPUT / "sitemap.txt", format="txt").saved
    assert Path(copy).read_text().startswith("My pages")
    run(file=OUTPUT / "sitemap.txt")
    assert listed() == [(A, None), (B, None)]
    assert (OUTPUT / "sitemap.txt").read_text() == f"{A}\n{B}\n"


def test_it_waits_its_turn_and_keeps_state_private():
    with locate("state", "shop.test").lock(), pytest.raises(BusyError):
        run(A)
    with pytest.raises(UsageError, match="--state"):
        run(A, state=str(OUTPUT / "state"))
    assert not Path("output").exists()
