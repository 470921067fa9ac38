"""The history of runs."""

import json
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from crawler.i18n import pack, unpack
from crawler.store.database import Database
from crawler.summary import Summary

LAST_DONE = "(SELECT coalesce(max(id), 0) FROM runs WHERE status = 'done')"
"""The id of the last published run, or 0."""

_KEPT = 1000


class RunStatus(StrEnum):
    OPEN = "open"
    """Under way, or killed: only the lock tells which."""
    DONE = "done"
    HELD = "held"
    FAILED = "failed"


class Stop(StrEnum):
    """Why a run requests no more pages."""

    FINISHED = "finished"
    MAX_PAGES = "max_pages"
    MAX_TIME = "max_time"
    GAVE_UP = "gave_up"


class Tally(NamedTuple):
    requests: int = 0
    unchanged: int = 0
    failures: int = 0
    bytes: int = 0


class Growth(NamedTuple):
    started_at: int
    quick: bool
    added: int


@dataclass(frozen=True)
class Run:
    id: int
    quick: bool
    status: RunStatus
    started_at: int
    ended_at: int | None
    summary: Summary | None
    error: str | None


def history(db: Database, limit: int = _KEPT) -> list[Run]:
    """Newest first."""
    rows = db.rows(
        "SELECT id, quick, status, started_at, ended_at, summary, error FROM runs"
        " ORDER BY id DESC LIMIT ?",
        limit,
    )
    return [
        Run(
            id,
            bool(quick),
            RunStatus(status),
            started_at,
            ended_at,
            Summary.from_json(unpack(json.loads(summary))) if summary else None,
            unpack(error),
        )
        for id, quick, status, started_at, ended_at, summary, error in rows
    ]


def latest(db: Database) -> Run | None:
    return next(iter(history(db, 1)), None)


def begin(db: Database, quick: bool) -> int:
    """Open a run. One that was killed is taken over, so that its changes are counted once."""
    last = latest(db)
    if last and last.status is RunStatus.OPEN:
        db.execute(
            "UPDATE runs SET quick = ?, started_at = ?, stopped = NULL, requests = 0,"
            " unchanged = 0, failures = 0, bytes = 0 WHERE id = ?",
            int(quick),
            int(time.time()),
            last.id,
        )
        return last.id
    run_id: int = db.value(
        "INSERT INTO runs (quick, status, started_at) VALUES (?, ?, ?) RETURNING id",
        int(quick),
        RunStatus.OPEN.value,
        int(time.time()),
    )
    db.execute("DELETE FROM runs WHERE id <= ?", run_id - _KEPT)
    return run_id


def add_to_tally(db: Database, run_id: int, more: Tally) -> None:
    db.execute(
        "UPDATE runs SET requests = requests + ?, unchanged = unchanged + ?,"
        " failures = failures + ?, bytes = bytes + ? WHERE id = ?",
        *more,
        run_id,
    )


def tally(db: Database, run_id: int) -> Tally:
    query = "SELECT requests, unchanged, failures, bytes FROM runs WHERE id = ?"
    return Tally(*db.rows(query, run_id)[0])


def stop(db: Database, run_id: int, why: Stop) -> None:
    db.execute("UPDATE runs SET stopped = ? WHERE id = ? AND stopped IS NULL", why.value, run_id)


def stopped(db: Database, run_id: int) -> Stop | None:
    why = db.value("SELECT stopped FROM runs WHERE id = ?", run_id)
    return Stop(why) if why else None


def end(db: Database, run_id: int, summary: Summary) -> None:
    db.execute(
        "UPDATE runs SET status = ?, ended_at = ?, summary = ? WHERE id = ?",
        (RunStatus.DONE if summary.is_published else RunStatus.HELD).value,
        int(time.time()),
        json.dumps(pack(summary.to_json())),
        run_id,
    )


def fail(db: Database, run_id: int, error: str) -> None:
    db.execute(
        "UPDATE runs SET status = ?, ended_at = ?, error = ? WHERE id = ?",
        RunStatus.FAILED.value,
        int(time.time()),
        pack(error),
        run_id,
    )


def holds_in_a_row(db: Database, quick: bool) -> int:
    """A quick run sees too little to end a full run's hold."""
    last_done = "(SELECT coalesce(max(id), 0) FROM runs WHERE status = 'done' AND quick <= ?)"
    held: int = db.value(
        f"SELECT count(*) FROM runs WHERE status = 'held'"
        f" AND (id > {last_done} OR (quick = 0 AND id > {last_done}))",
        *(1, int(quick)),
    )
    return held


def status_of(db: Database, run_id: int) -> RunStatus | None:
    status = db.value("SELECT status FROM runs WHERE id = ?", run_id)
    return RunStatus(status) if status else None


def has_published(db: Database) -> bool:
    return db.row("SELECT 1 FROM listings LIMIT 1") is not None


def previous_start(db: Database, run_id: int) -> int:
    """When the run before this one began, or 0."""
    return int(db.value("SELECT max(started_at) FROM runs WHERE id < ?", run_id) or 0)


def allow_rechecks(db: Database, run_id: int, count: int) -> None:
    """Set how many more known pages a quick run may request."""
    db.execute("UPDATE runs SET rechecks = ? WHERE id = ?", count, run_id)


def spend_rechecks(db: Database, run_id: int, count: int) -> bool:
    """False if too few are left."""
    query = "UPDATE runs SET rechecks = rechecks - ? WHERE id = ? AND rechecks >= ?"
    return bool(db.execute(query, count, run_id, count))


def concurrency_limit(db: Database, run_id: int) -> int | None:
    limit: int | None = db.value("SELECT concurrency_limit FROM runs WHERE id = ?", run_id)
    return limit


def limit_concurrency(db: Database, run_id: int, limit: int | None) -> None:
    """Every worker obeys it from its next check-in."""
    db.execute("UPDATE runs SET concurrency_limit = ? WHERE id = ?", limit, run_id)


def note_growth(db: Database, run_id: int, added: int) -> None:
    db.execute("UPDATE runs SET growth = ? WHERE id = ?", added, run_id)


def growth(db: Database, since: int) -> list[Growth]:
    """Oldest first, and the last run's however old it is."""
    rows = db.rows(
        "SELECT started_at, quick, growth FROM runs WHERE growth IS NOT NULL AND (started_at >= ?"
        " OR id = (SELECT max(id) FROM runs WHERE growth IS NOT NULL)) ORDER BY id",
        since,
    )
    return list(map(Growth._make, rows))
