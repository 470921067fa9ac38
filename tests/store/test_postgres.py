"""What only a server can do: go away, refuse, and be shared between machines."""

import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest

from crawler.errors import BusyError, SitecombError, UsageError
from crawler.store import frontier, metadata, pages
from crawler.store.location import locate
from tests.support.site import closed_port


@pytest.fixture
def any_state(postgres):
    return postgres.new_database()


@pytest.fixture
def elsewhere(location, tmp_path):
    """The same site as another machine sees it."""
    return replace(location, folder=tmp_path / "elsewhere")


def test_a_lease_passes_over_rows_that_another_is_claiming(db, connect):
    other = connect()
    frontier.add(db, pages.ensure(db, ["http://a/1", "http://a/2"])[1], frontier.Rank.NEW)
    with db.transaction(shared=True), other.transaction(shared=True):
        assert [row.page_id for row in frontier.lease(db, 1, 1, False)] == [1]
        assert [row.page_id for row in frontier.lease(other, 2, 5, False)] == [2]


def test_a_transaction_and_the_lock_outlive_a_crash(postgres, location, elsewhere):
    tries = []

    def work():
        metadata.put(db, "count", (metadata.get(db, "count") or 0) + 1)
        tries.append(len(tries))
        if len(tries) == 1:
            postgres.restart()

    with location.lock(), closing(location.open()) as db:
        db.attempt(work)
        assert (len(tries), metadata.get(db, "count")) == (2, 1)
        with pytest.raises(BusyError), elsewhere.lock():
            pass


def test_whoever_lost_the_lock_in_a_crash_writes_no_more(postgres, location, elsewhere):
    with location.lock(), closing(location.open()) as db:
        postgres.restart()
        with elsewhere.lock(), pytest.raises(BusyError):
            metadata.put(db, "late", True)


def test_a_server_that_stays_away_is_given_up(postgres, db, monkeypatch):
    monkeypatch.setattr("crawler.store.server.PATIENCE", 0)
    postgres.crash()
    try:
        with pytest.raises(SitecombError, match="Check that PostgreSQL is running"):
            db.attempt(lambda: metadata.put(db, "late", True))
    finally:
        postgres.start()


def test_the_planner_knows_of_a_bulk_load_within_its_transaction(db):
    with db.transaction():
        pages.ensure(db, [f"http://a/{number}" for number in range(2000)])
        assert db.value("SELECT reltuples FROM pg_class WHERE oid = 'pages'::regclass") == 2000


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("crawler:wrong-s3cret@127.0.0.1:{port}/postgres", "authentication failed"),
        ("crawler@127.0.0.1:{port}/postgres?password=wrong-s3cret", "authentication failed"),
        ("crawler:pg-s3cret@127.0.0.1:{port}/absent", "does not exist"),
        ("crawler:pg-s3cret@127.0.0.1:{port}/postgres", "belongs to this user"),
        ("crawler:pg-s3cret@127.0.0.1:{closed}/postgres", "refused"),
        ("crawler:a@s3cret@127.0.0.1:{port}/postgres", "%40"),
        ("crawler:s3cret/a@127.0.0.1:{port}/postgres", "%2F"),
        ("crawler:s3cret%zz@127.0.0.1:{port}/postgres", "%25"),
        ("127.0.0.1:s3cret/postgres", "cannot be read"),
    ],
)
def test_a_refusal_names_its_cause_and_no_password(postgres, address, cause):
    with closed_port() as closed, pytest.raises(SitecombError, match=cause) as refusal:
        locate("postgresql://" + address.format(port=postgres.port, closed=closed), "a.test").open()
    assert "s3cret" not in str(refusal.value)


def test_without_the_extra_the_error_gives_the_command(location, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "crawler.store.server", raising=False)
    with pytest.raises(UsageError, match=r"sitecomb\[postgres\]"):
        location.open()


def test_a_server_that_is_too_old_is_named_before_anything_is_written(location, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("psycopg.ConnectionInfo.server_version", 110022)
        with pytest.raises(SitecombError, match="PostgreSQL 11, and sitecomb needs 12"):
            location.open()
    assert not location.exists()


def test_the_lock_outlives_the_servers_limit_on_idle_sessions(postgres, location, elsewhere):
    name = location.server.rpartition("/")[2]
    postgres.execute(f"ALTER DATABASE {name} SET idle_session_timeout = '500ms'")
    with location.lock():
        time.sleep(1)
        with pytest.raises(BusyError), elsewhere.lock():
            pass
