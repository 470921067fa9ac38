"""What the store's SQL may count on, in both databases."""

from contextlib import closing

import pytest

from crawler.errors import BusyError, SitecombError
from crawler.store import documents, links, metadata, pages, runs, schema, warnings
from crawler.store.location import locate, stored_keys
from crawler.store.warnings import WarningKind

ROOT = "http://example.test/"


def test_a_failed_transaction_leaves_nothing_even_of_an_inner_one(db):
    with pytest.raises(KeyError), db.transaction():
        with db.transaction():
            metadata.put(db, "origin", ROOT)
        raise KeyError
    assert metadata.get(db, "origin") is None


def test_values_come_back_as_they_went_in(db):
    body = bytes(range(256))
    documents.put(db, ROOT + "100%?a='b'", '"é中"', None, body)
    assert documents.get(db, ROOT + "100%?a='b'")[1:4] == ('"é中"', None, body)
    extremes = (-(2**63), 2**63 - 1)
    pages.save_answers(db, [pages.Answer(1, 0, 0, 200, body_hash=extremes[0], sketch=extremes[1])])
    assert db.row("SELECT body_hash, sketch FROM answers") == extremes
    assert db.row("SELECT '?%', ? + 1", 1) == ("?%", 2)


def test_a_nul_from_a_site_costs_no_other_character(db):
    pages.save_answers(db, [pages.Answer(1, 0, 0, 200, title="a\0b")])
    assert db.value("SELECT title FROM answers")[::2] == "ab"


def test_urls_sort_by_their_bytes(db):
    urls = [ROOT + path for path in ("a", "B", "_", "a-b", "a/b", "ab", "%E4", "")]
    pages.ensure(db, [*urls, "http://example.test.evil/"])
    query = "SELECT url FROM pages WHERE url >= ? AND url < ? ORDER BY url"
    assert db.column(query, *pages.url_range(ROOT[:-1])) == sorted(urls)


def test_known_pages_use_up_no_ids(db):
    for _night in range(3):
        pages.ensure(db, [ROOT, ROOT + "a"])
    assert pages.ensure(db, [ROOT + "b"]) == ([], [3])


@pytest.mark.parametrize("in_transaction", [False, True])
def test_a_stream_outlives_writes_and_may_be_abandoned(db, in_transaction):
    def work():
        db.attempt(lambda: pages.ensure(db, [f"{ROOT}{number}" for number in range(4500)]))
        unfinished = db.stream("SELECT id FROM pages")
        next(unfinished)
        rows = ((id, b"") for (id,) in db.stream("SELECT id FROM pages"))
        db.attempt(lambda: db.execute_many("INSERT INTO links VALUES (?, ?)", rows))
        return unfinished

    unfinished = db.attempt(work) if in_transaction else work()
    with db.transaction():
        unfinished.close()
        assert len(list(links.every(db))) == 4500


def test_warnings_are_kept_once_and_bounded(db):
    warnings.add(db, WarningKind.WARNING, ["same", "same", *map(str, range(80))])
    assert len(warnings.of(db, WarningKind.WARNING)) == 50


def test_sites_do_not_meet(any_state):
    keys = ["a-b.test", "a.b.test", "x" * 70 + "1.test", "x" * 70 + "2.test"]
    assert not locate(any_state, keys[0]).exists()
    for key in keys:
        with closing(locate(any_state, key).open()) as db:
            assert runs.begin(db, quick=False) == 1
            runs.fail(db, 1, key)
    assert stored_keys(any_state) == keys


def test_a_lock_is_for_one_site_and_one_job(any_state, location):
    with location.lock():
        with pytest.raises(BusyError), locate(any_state, location.key).lock():
            pass
        with location.lock("push"), locate(any_state, "other.test").lock():
            pass
    with location.lock():
        pass


def test_a_failed_migration_changes_nothing(db, location, monkeypatch):
    broken = "CREATE TABLE more (id INTEGER); SELECT nothing_there FROM more"
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, broken))
        with pytest.raises(Exception, match="nothing"):
            location.open()
    assert db.schema_version() == len(schema.MIGRATIONS)
    db.script("CREATE TABLE more (id INTEGER)")


def test_state_from_a_newer_release_is_refused(db, location):
    db.set_schema_version(len(schema.MIGRATIONS) + 1)
    with pytest.raises(SitecombError, match="newer"):
        location.open()
