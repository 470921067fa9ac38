import sqlite3

import pytest

from crawler.errors import SitecombError
from crawler.store.sqlite import SQLite


def test_an_old_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(SitecombError, match=r"3\.35 or newer"):
        SQLite(tmp_path / "state.sqlite")
    assert not list(tmp_path.iterdir())
