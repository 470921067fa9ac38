from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crawler.store import frontier, metadata, pages, runs, workers
from crawler.store.frontier import Rank
from crawler.store.workers import DismissedError, WorkerSession
from crawler.workers import failure_detector


def queue(db, count):
    ids = pages.ensure(db, [f"http://example.test/{number}" for number in range(count)])[1]
    frontier.add(db, ids, Rank.NEW)
    return sorted(ids)


def test_workers_at_once_never_lease_the_same_row(db, location):
    ids = queue(db, 600)

    def lease_all(_number):
        with closing(location.open()) as own:
            session, got = WorkerSession(own, workers.join(own)), []
            while batch := session.commit(
                lambda: frontier.lease(own, session.worker, 7, False), True
            ):
                assert len(batch) <= 7
                got += [lease.page_id for lease in batch]
            return got

    with ThreadPoolExecutor(4) as pool:
        assert sorted(id for got in pool.map(lease_all, range(4)) for id in got) == ids


def test_a_dead_workers_leases_return_and_it_cannot_commit(db):
    first, second = queue(db, 2)
    session = WorkerSession(db, workers.join(db, "job"))
    frontier.lease(db, session.worker, 1, False)
    assert workers.dismiss(db, "job", died=True)
    with pytest.raises(DismissedError):
        session.commit(lambda: metadata.put(db, "late", True))
    assert metadata.get(db, "late") is None
    assert [row.page_id for row in frontier.lease(db, 9, 5, False, spared=True)] == [second]
    assert [(row.page_id, row.deaths) for row in frontier.lease(db, 9, 5, False)] == [(first, 1)]


def test_slots_pass_only_once_they_are_given_up(db):
    run_id = runs.begin(db, quick=False)
    _lead_that_only_watches, old, new = (workers.join(db) for _ in range(3))

    def slots(worker, in_flight=0):
        how = {"limit": 7, "in_flight": in_flight, "paused_until": 0, "backoffs": 0}
        return workers.check_in(db, run_id, worker, **how).slots

    assert [slots(old), slots(new)] == [7, 0]
    assert [slots(old, in_flight=6), slots(new)] == [4, 1]
    assert [slots(old, in_flight=2), slots(new)] == [4, 3]


def test_silence_counts_only_while_the_watcher_could_write(db, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(failure_detector, "monotonic", lambda: now[0])
    live, _dead = WorkerSession(db, workers.join(db, "live")), workers.join(db, "dead")
    watch = failure_detector.FailureDetector(db)
    assert watch.release_dead() == []
    now[0] += 600  # Everyone waited for one long transaction.
    assert watch.release_dead() == []
    buried = []
    for _second in range(30):
        now[0] += 1
        live.commit(lambda: None)
        buried += watch.release_dead()
    assert buried == ["dead"]
    assert list(workers.present(db)) == [live.worker]
