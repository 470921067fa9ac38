"""The figures of a run's summary, read from the store."""

from crawler.reasons import Reason
from crawler.store import frontier, runs, traps, warnings
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.store.warnings import WarningKind
from crawler.summary import Summary


def fill_in(summary: Summary, db: Database, plan: Plan, profile: str, stop: Stop) -> None:
    run_id = plan.run_id
    summary.listed, summary.added, summary.changed = db.rows(
        "SELECT count(*), count(CASE WHEN run = ? THEN 1 END),"
        " count(CASE WHEN changed_run = ? AND run <> ? THEN 1 END) FROM listings WHERE profile = ?",
        *(run_id, run_id, run_id, profile),
    )[0]
    removed = "SELECT count(*) FROM removals WHERE profile = ? AND run = ?"
    summary.removed = db.value(removed, profile, run_id)
    summary.dead = db.value("SELECT count(*) FROM dead_links")
    for reason, count, example in db.rows(
        "SELECT reason, count(*), min(url) FROM verdicts JOIN pages ON id = page_id"
        " WHERE profile = ? GROUP BY reason ORDER BY count(*) DESC, reason",
        profile,
    ):
        summary.left_out[reason], summary.examples[reason] = count, example

    summary.requests, summary.unchanged, summary.failed, summary.bytes = runs.tally(db, run_id)
    summary.stopped = None if stop is Stop.FINISHED else stop.value
    summary.waiting = frontier.size(db, quick=False)

    trapped = (
        "SELECT detail, count(*) FROM verdicts WHERE profile = ? AND reason = ? GROUP BY detail"
    )
    summary.traps = dict.fromkeys(traps.confirmed(db), 0)
    summary.traps |= dict(db.rows(trapped, profile, Reason.TRAP.value))
    ignored = "SELECT cause, count(*) FROM ignored_canonicals GROUP BY cause ORDER BY cause"
    summary.ignored_canonicals = dict(db.rows(ignored))
    summary.hash_routes = warnings.of(db, WarningKind.HASH_ROUTE)
    summary.blocked_origins = warnings.of(db, WarningKind.BLOCKED_ORIGIN)
    summary.warnings = warnings.of(db, WarningKind.WARNING) + warnings.of(db, WarningKind.REFUSAL)
