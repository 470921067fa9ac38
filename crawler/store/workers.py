"""Who is crawling, and the limits that they share."""

import time
from typing import NamedTuple

from crawler.store import frontier
from crawler.store.database import Database

PRESUMED_DEAD_AFTER = 15.0


class Share(NamedTuple):
    """One worker's part of the site's limits."""

    slots: int
    position: int
    workers: int
    paused_until: float
    backoffs: int
    stopped: bool


def join(db: Database) -> int:
    return int(db.value("INSERT INTO workers (seen_at) VALUES (?) RETURNING id", time.time()))


def leave(db: Database, worker: int, died: bool = False) -> None:
    with db.transaction():
        frontier.release(db, worker, died)
        db.execute("DELETE FROM workers WHERE id = ?", worker)


def present(db: Database) -> list[int]:
    return db.column("SELECT id FROM workers")


def bury(db: Database, silent_for: float = PRESUMED_DEAD_AFTER) -> None:
    """Return to the frontier what silent workers hold."""
    for worker in db.column("SELECT id FROM workers WHERE seen_at <= ?", time.time() - silent_for):
        leave(db, worker, died=True)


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
    """Report in, pass on any slow-down, and take a fair part of the `limit` in flight.

    A worker takes only slots that the others have given up, so the limit holds while they come
    and go.
    """
    with db.transaction():
        # The update also locks the run's row, so that workers take turns here.
        paused_until, backoffs, stopped = db.rows(
            "UPDATE runs SET backoffs = backoffs + ?,"
            " paused_until = CASE WHEN paused_until > ? THEN paused_until ELSE ? END"
            " WHERE id = ? RETURNING paused_until, backoffs, stopped",
            *(backoffs, paused_until, paused_until, run_id),
        )[0]
        others = db.rows("SELECT id, slots FROM workers WHERE id <> ?", worker)
        workers, position = len(others) + 1, sum(other < worker for other, _ in others)
        fair = limit // workers + (position < limit % workers)
        slots = max(0, min(fair, limit - sum(held for _, held in others)))
        db.execute(
            "INSERT INTO workers VALUES (?, ?, ?) ON CONFLICT (id)"
            " DO UPDATE SET seen_at = excluded.seen_at, slots = excluded.slots",
            worker,
            time.time(),
            max(slots, in_flight),
        )
    return Share(slots, position, workers, paused_until, backoffs, stopped is not None)
