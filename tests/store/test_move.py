import json
from contextlib import closing

import pytest

from crawler.errors import BusyError, SitecombError
from crawler.store import move, pages
from crawler.store.location import locate
from tests.support.pages import articles, page


@pytest.fixture
def places(postgres, tmp_path):
    source = locate(str(tmp_path), "example.test")
    with closing(source.open()) as db:
        pages.ensure(db, ["http://example.test/"])
        pages.save_answers(db, [pages.Answer(1, 0, 0, 200, title="a\0b")])
    (source.folder / "schedule.json").write_text("{}")
    return source, locate(postgres.new_database(), source.key)


def test_every_command_goes_on_where_sqlite_left_off(postgres, sitecomb, site, baidu):
    site.routes, site.etags = articles(4), True
    folder = sitecomb.state = sitecomb.folder / "old"
    sitecomb.crawl("--max-urls-per-file", 3)
    sitecomb.on_state("push", site.origin)
    files, state = sitecomb.files(), postgres.new_database()

    sitecomb.env["SITECOMB_STATE"] = sitecomb.state = state
    assert len(sitecomb.run("move", "--from", folder, "--json").json["moved"]) == 1
    again = sitecomb.run("move", "--from", folder, code=1)
    assert "never overwritten" in again.text
    assert postgres.password not in again.text

    summary = sitecomb.crawl("--max-urls-per-file", 3, "--json").json
    assert (summary["added"], summary["unchanged"], sitecomb.files()) == (0, 5, files)
    site.routes |= {"/post/0": page("/new"), "/new": page()}
    sitecomb.crawl()
    assert list(sitecomb.files()) == ["sitemap.xml"]
    baidu.visits.clear()
    sitecomb.run("push", site.origin)
    assert {visit.body.decode().strip() for visit in baidu.visits} == {site.url("/new")}
    assert site.url("/post/0") in sitecomb.run("why", site.url("/new")).text
    for name in ("report.html", "report.csv"):
        sitecomb.run("report", site.origin, "--output", name)
        assert "/new" in (sitecomb.folder / name).read_text()
    (sitecomb.folder / "sitecomb.toml").write_text(f"[[sites]]\nsite = {json.dumps(site.origin)}")
    assert sitecomb.run("status", "--json").json["sites"][0]["listed"] == 6


def test_a_row_that_arrives_changed_undoes_the_move(places, monkeypatch):
    source, target = places
    with monkeypatch.context() as patch, pytest.raises(SitecombError, match="answers"):
        patch.setattr(move, "storable", str)
        move.move(source, target)
    assert not target.exists()
    assert move.move(source, target) == 2
    assert (target.folder / "schedule.json").read_text() == "{}"


def test_a_file_in_the_way_is_kept(places):
    source, target = places
    target.make_folder()
    (target.folder / "schedule.json").write_text("other")
    with pytest.raises(SitecombError, match="in the way"):
        move.move(source, target)
    assert (target.exists(), (target.folder / "schedule.json").read_text()) == (False, "other")


def test_state_that_is_in_use_stays(places):
    source, target = places
    with source.lock(), pytest.raises(BusyError):
        move.move(source, target)
    assert not target.exists()
