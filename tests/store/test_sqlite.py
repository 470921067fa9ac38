import sqlite3
from contextlib import closing

import pytest

from crawler.errors import SitecombError
from crawler.store import sqlite
from crawler.store.sqlite import SQLite


def test_an_old_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(SitecombError, match=r"3\.35 or newer"):
        SQLite(tmp_path / "state.sqlite")
    assert not list(tmp_path.iterdir())


def test_no_commit_can_meet_a_checkpoint_and_the_wal_stays_small(tmp_path, monkeypatch):
    """The two together are what SQLite's WAL-reset bug needs."""
    file, connect, writable = tmp_path / "state.sqlite", sqlite3.connect, []

    def watch(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(file, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                    writable.append(True)
                except sqlite3.OperationalError:
                    writable.append(False)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(watch)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    with closing(SQLite(file)) as one, closing(SQLite(file)) as other:
        one.execute("CREATE TABLE filler (bytes BLOB)")
        for db in [one, other] * 15:
            before = (len(writable), file.stat().st_size)
            with db.transaction():
                db.execute("INSERT INTO filler VALUES (zeroblob(?))", 1 << 20)
            assert len(writable) > before[0] or file.stat().st_size == before[1], "SQLite's own"
            assert (tmp_path / "state.sqlite-wal").stat().st_size < 1.5 * sqlite._WAL_LIMIT
        assert one.value("SELECT count(*) FROM filler") == 30
    assert set(writable) == {False}
