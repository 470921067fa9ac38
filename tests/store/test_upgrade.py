"""State of format 1 opens whole.

`format-1/` is what release 0.1.0 left in /srv/example after four nights with `--lang zh`: two full
runs that each pushed two URLs, one that stopped at --max-pages, and one that failed. `state.sql` is
a dump of its database, and `site.json` is the site as it then stood. Never regenerate them.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Barrier

import pytest

from crawler.errors import BusyError
from crawler.publish.manifest import Manifest
from crawler.store import location as locations
from crawler.store import schema
from crawler.store.location import locate
from crawler.store.move import move
from tests.support.site import Answer

FIXTURE = Path(__file__).with_name("format-1")
SITE = "http://example.test"
PUSHED = {f"{SITE}/post/{number}" for number in (0, 2, 3, 6)}
RENAMED = {"remarks": "warnings", "places": "link_depths"}
# What no crawl could bring back.
HISTORY = {
    "runs": "id, status, started_at, ended_at, summary, error",
    "pages": "id, key, url, checked_at, failing_since",
    "listings": "profile, page_id, run, first_depth, lastmod, lastmod_source, changed_at",
    "removals": "profile, url, removed_at, reason",
    "dead_links": "page_id, since",
    "pushes": "engine, key, state, pushed_at",
    "frontier": "page_id",
}

# Stops for good once the migration's statements have run, before they are committed.
STUCK_MIGRATION = """
import sys
from contextlib import closing
from crawler.store.location import locate

location = locate(sys.argv[1], "example.test")
with closing(location.connect()) as db:
    kind, script = type(db), type(db).script

def stuck(db, sql):
    script(db, sql)
    if "RENAME" in sql:
        print("migrating", flush=True)
        sys.stdin.read()

kind.script = stuck
location.open()
"""


def restore(file, folder):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(moved(FIXTURE / "state.sql", folder))


def moved(file, folder):
    return file.read_text(encoding="utf-8").replace("/srv/example", folder.as_posix())


@pytest.fixture
def dump(sitecomb, tmp_path):
    """Each table's column names and rows."""
    restore(tmp_path / "dump.sqlite", sitecomb.folder)
    with closing(sqlite3.connect(tmp_path / "dump.sqlite")) as connection:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        cursors = {
            table: connection.execute(f"SELECT * FROM {table}")
            for (table,) in connection.execute(names).fetchall()
        }
        return {
            table: ([column[0] for column in cursor.description], cursor.fetchall())
            for table, cursor in cursors.items()
        }


@pytest.fixture
def old(any_state, sitecomb, dump):
    """The location of the fixture, put back as format 1, with its published files."""
    location = locate(any_state, "example.test")
    sitecomb.state = any_state
    shutil.copytree(FIXTURE / "www", sitecomb.output)
    shutil.copytree(FIXTURE / "kept/example.test", location.folder)
    (manifest,) = location.folder.glob("published/*.json")
    manifest.rename(Manifest.of(location.folder, sitecomb.output, "crawl").path)
    if not location.server:
        restore(location.file, sitecomb.folder)
        return location
    with closing(location.connect()) as db, db.transaction():
        db.set_schema_version(1)
        db.script(schema.MIGRATIONS[0].format_map(db.dialect))
        for table, (columns, rows) in dump.items():
            db.execute_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        db.continue_ids()
    return location


def assert_whole(location, dump):
    with closing(location.open()) as db:
        assert db.schema_version() == len(schema.MIGRATIONS)
        for table, names in HISTORY.items():
            columns, rows = dump[table]
            kept = {tuple(row[columns.index(name)] for name in names.split(", ")) for row in rows}
            assert set(db.rows(f"SELECT {names} FROM {table}")) == kept, table
        for table in ("answers", "links", "verdicts", "documents", "remarks", "places"):
            count = db.value(f"SELECT count(*) FROM {RENAMED.get(table, table)}")
            assert count == len(dump[table][1]), table


def version(location):
    with closing(location.connect()) as db:
        return db.schema_version()


def test_it_opens_whole(old, dump):
    assert version(old) == 1
    assert_whole(old, dump)


@pytest.mark.parametrize("etags", [True, False], ids=["304", "200"])
def test_commands_work_before_a_crawl_which_moves_no_date_and_repeats_no_push(
    old, sitecomb, site, baidu, etags
):
    before = sitecomb.entries()
    assert "2026-03-02" in sitecomb.on_state("why", f"{SITE}/post/2").text
    assert "noindex" in sitecomb.on_state("why", f"{SITE}/hidden").text
    for name in ("report.html", "report.csv"):
        sitecomb.on_state("report", SITE, "--output", name)
        assert "/post/1" in (sitecomb.folder / name).read_text(encoding="utf-8")
    assert "第 2 行" in (sitecomb.folder / "report.html").read_text(encoding="utf-8")
    settings = f'[[sites]]\nsite = "{SITE}"\nstate = {json.dumps(sitecomb.state)}'
    (sitecomb.folder / "sitecomb.toml").write_text(settings)
    (status,) = sitecomb.run("status", "--json", code=1).json["sites"]
    assert (status["listed"], status["backlog"], status["unsent_notices"]) == (7, {"baidu": 3}, 4)
    assert status["problems"]["crawl"].startswith("无法读取")
    baidu.quota = 1
    sitecomb.on_state("push", SITE)
    assert len(baidu.accepted) == 1

    pages = json.loads((FIXTURE / "site.json").read_text(encoding="utf-8"))
    site.routes, site.etags = {SITE + path: Answer(**page) for path, page in pages.items()}, etags
    for _night in range(2):
        summary = sitecomb.crawl("--json", site=SITE).json
        assert [summary[key] for key in ("added", "changed", "removed", "saved")] == [0, 0, 0, []]
        assert dates(sitecomb.entries()) == dates(before)
        assert sitecomb.lines("dead-links.txt") == [f"{SITE}/post/1"]
    baidu.quota = 100
    sitecomb.on_state("push", SITE)
    assert sorted(baidu.accepted) == sorted(before.keys() - PUSHED)


def dates(entries):
    return [(url, entry.get("lastmod")) for url, entry in entries.items()]


@pytest.mark.parametrize("any_state", ["sqlite"], indirect=True)
def test_move_copies_every_table(old, dump, postgres):
    target = locate(postgres.new_database(), old.key)
    rows = move(old, target)
    assert_whole(target, dump)
    with closing(old.open()) as source, closing(target.open()) as copy:
        assert sorted(copy.tables()) == sorted(source.tables())
        counts = [f"SELECT count(*) FROM {table}" for table in source.tables()]
        assert [*map(copy.value, counts)] == [*map(source.value, counts)]
        assert rows == sum(map(source.value, counts))
    assert (target.folder / "schedule.json").exists()


def test_readers_and_a_crawl_may_open_it_at_once(old, dump):
    together = Barrier(4)

    def read():
        together.wait()
        replace(old).open().close()

    def crawl():
        together.wait()
        with old.lock():
            old.open().close()

    with ThreadPoolExecutor(4) as pool:
        for opened in [pool.submit(job) for job in (read, read, read, crawl)]:
            opened.result()
    assert_whole(old, dump)


def test_a_kill_in_mid_migration_loses_nothing(old, dump, any_state):
    command = [sys.executable, "-c", STUCK_MIGRATION, any_state]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=FIXTURE.parents[2], **pipes) as process:
        assert process.stdout.readline().strip() == b"migrating"
        process.kill()
    assert version(old) == 1
    assert_whole(old, dump)


@pytest.mark.parametrize("job", ["run", "push"])
def test_it_is_not_migrated_under_an_earlier_release(old, dump, job, monkeypatch, tmp_path):
    monkeypatch.setattr(locations, "_UPGRADE_PAUSE", 0)
    # On PostgreSQL that release may be on another machine.
    earlier = replace(old, folder=tmp_path / "elsewhere" if old.server else old.folder)
    with earlier.lock(job), pytest.raises(BusyError, match="earlier sitecomb"):
        old.open_existing()
    assert version(old) == 1
    assert_whole(old, dump)
