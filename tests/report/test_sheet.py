import csv

import pytest

from crawler import api
from tests.support import synthetic
from tests.support.pages import page


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def sheet(blog, tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "report.CSV"
    api.report(blog.origin, path, state=blog.state)
    return path


@pytest.mark.parametrize(
    ("path", "cells"),
    [
        ("/", {"Status": "listed", "Clicks from the start page": "0", "Push to Baidu": "waiting"}),
        ("/edited", {"Change": "changed"}),
        (
            "/deleted",
            {"Change": "removed", "Flags": "broken_link dead_link", "Reason": "not_found"},
        ),
        ("/missing", {"Flags": "broken_link", "Links to it": "12", "HTTP status": "404"}),
        ("/flaky", {"Status": "listed", "Flags": "failing", "Evidence": "403"}),
        ("/lonely", {"Flags": "orphan"}),
        ("/unlinked", {"Flags": "orphan"}),
        ("/one", {"Flags": "redirect_chain", "Reason": "redirect"}),
        ("/scripted", {"Flags": "canonical_ignored", "Evidence": "javascript:alert(3)"}),
        ("/app", {"Flags": "needs_javascript"}),
        ("/hidden", {"Status": "not_listed", "Reason": "noindex", "Push to Baidu": ""}),
        ("/%E6%96%B0%E9%97%BB", {"Change": "added", "Title": '今天的新闻, "引号"'}),
        ("/formula", {"Title": "'=1+1"}),
        ("/minus", {"Title": "'-2+3"}),
    ],
)
def test_each_address_has_one_row(blog, sheet, path, cells):
    (row,) = (row for row in read(sheet) if row["URL"] == blog.url(path))
    assert {name: row[name] for name in cells} == cells


def test_it_opens_in_excel_and_leads_with_what_needs_action(blog, sheet):
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbfURL,")
    rows = read(sheet)
    assert [row["Flags"].split()[0] for row in rows[:3]] == ["hash_route", *["broken_link"] * 2]
    (missing,) = (row for row in rows if row["URL"] == blog.url("/missing"))
    assert set(missing["Linked from"].split()) == {blog.url(f"/post/{n}") for n in range(12)}


def test_its_lists_are_whole_where_the_page_is_capped(tmp_path):
    summary = synthetic.fill(tmp_path, 1500)
    for name in ("all.csv", "all.html"):
        api.report("portal.test", tmp_path / name, state=tmp_path / "state")
    rows = read(tmp_path / "all.csv")
    assert len({row["URL"] for row in rows}) == len(rows) == 1500
    assert sum(row["Push to Baidu"] == "waiting" for row in rows) == summary.listed
    for change in ("added", "changed", "removed"):
        assert sum(row["Change"] == change for row in rows) == getattr(summary, change) > 0
    assert f"holds 1,000 of the {summary.listed:,}." in (tmp_path / "all.html").read_text()


def test_a_cell_is_cut_to_the_whole_lines_that_excel_takes(site, tmp_path):
    posts = [f"/{number:02}/{'a' * 1500}" for number in range(25)]
    site.routes = {"/": page(*posts), **dict.fromkeys(posts, page("/missing"))}
    api.crawl(site.origin, output=tmp_path / "www")
    api.report(site.origin, tmp_path / "r.csv")
    (row,) = (row for row in read(tmp_path / "r.csv") if row["URL"] == site.url("/missing"))
    assert 30_000 < len(row["Linked from"]) <= 32_767
    assert set(row["Linked from"].split()) < set(map(site.url, posts))
