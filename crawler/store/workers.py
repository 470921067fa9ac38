"""Who is crawling, and the limits that they share."""

from collections.abc import Callable
from typing import NamedTuple

from crawler.errors import BusyError
from crawler.i18n import _
from crawler.store import frontier
from crawler.store.database import Database, T


class DismissedError(BusyError):
    """The worker was taken for dead, or its run is over or has a new coordinator."""


class WorkerSession:
    """A worker's transactions. Once its row in `workers` is gone, none of them can commit."""

    def __init__(self, db: Database, worker: int) -> None:
        self.worker = worker
        self.is_spared = False
        """Leave to others the rows that a worker died holding."""
        self._db = db
        self._token = 0

    def commit(self, work: Callable[[], T], shared: bool = False) -> T:
        """`Database.attempt`, which takes effect once even if the answer to a commit is lost."""
        db, results = self._db, list[T]()
        token = self._token = self._token + 1

        def once() -> T:
            take = "UPDATE workers SET fencing_token = ? WHERE id = ? AND fencing_token < ?"
            if db.execute(take, token, self.worker, token):
                results.append(work())
            elif not db.row("SELECT 1 FROM workers WHERE id = ?", self.worker):
                raise DismissedError(_("Another run has taken this site over. Wait for it to end."))
            return results[-1]

        return db.attempt(once, shared)

    def claim_survey(self, origin: str) -> bool:
        """False while another living worker has taken `origin` on."""
        claim = (
            "UPDATE workers SET surveying = ? WHERE id = ?"
            " AND NOT EXISTS (SELECT 1 FROM workers WHERE surveying = ? AND id <> ?)"
        )
        values = (origin, self.worker) * 2
        return bool(self.commit(lambda: self._db.execute(claim, *values)))


class Share(NamedTuple):
    """One worker's part of the site's limits."""

    slots: int
    position: int
    workers: int
    paused_until: float
    backoffs: int
    stopped: bool


def join(db: Database, name: str = "") -> int:
    """`name` is what the coordinator knows the worker's process or job by."""
    return int(db.value("INSERT INTO workers (name) VALUES (?) RETURNING id", name))


def leave(db: Database, worker: int, died: bool = False) -> None:
    """Give up the worker's place, and return its leases to the frontier."""

    def vacate() -> None:
        # First, so that a lease which is being taken at this moment is returned too.
        db.execute("DELETE FROM workers WHERE id = ?", worker)
        frontier.release(db, worker, died)

    db.attempt(vacate)


def dismiss(db: Database, name: str, died: bool) -> bool:
    """False if it never joined, or left by itself."""
    named = db.column("SELECT id FROM workers WHERE name = ?", name)
    for worker in named:
        leave(db, worker, died)
    return bool(named)


def present(db: Database) -> dict[int, tuple[str, int]]:
    """Each worker's name, and a number that rises while it lives."""
    return {
        id: (name, token)
        for id, name, token in db.rows("SELECT id, name, fencing_token FROM workers")
    }


def check_in(
    db: Database,
    run_id: int,
    worker: int,
    *,
    limit: int,
    in_flight: int,
    paused_until: float,
    backoffs: int,
) -> Share:
    """Pass on any slow-down, and take a fair part of the `limit` in flight.

    A worker takes only slots that the others have given up, so the limit holds while they come
    and go.
    """
    paused_until, backoffs, stopped, learned_limit = db.rows(
        "UPDATE runs SET backoffs = backoffs + ?,"
        " paused_until = CASE WHEN paused_until > ? THEN paused_until ELSE ? END"
        " WHERE id = ? RETURNING paused_until, backoffs, stopped, concurrency_limit",
        *(backoffs, paused_until, paused_until, run_id),
    )[0]
    limit = min(limit, learned_limit or limit)
    others = db.rows("SELECT id, slots FROM workers WHERE id <> ? AND slots IS NOT NULL", worker)
    workers, position = len(others) + 1, sum(other < worker for other, _held in others)
    fair = limit // workers + (position < limit % workers)
    slots = max(0, min(fair, limit - sum(held for _other, held in others)))
    db.execute("UPDATE workers SET slots = ? WHERE id = ?", max(slots, in_flight), worker)
    return Share(slots, position, workers, paused_until, backoffs, stopped is not None)
