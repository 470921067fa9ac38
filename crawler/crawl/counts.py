"""The figures of a run's summary, read from the store."""

from crawler.reasons import Reason
from crawler.site.census import largest_families, narrowed_traps
from crawler.store import dead_links, floods, frontier, results, runs, traps, warnings
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.store.warnings import WarningKind
from crawler.summary import FamilyCount, Summary


def fill_in(summary: Summary, db: Database, plan: Plan, profile: str, stop: Stop) -> None:
    run_id = plan.run_id
    counts = results.listing_counts(db, profile, run_id)
    summary.listed, summary.added, summary.changed, summary.removed = counts
    summary.dead = dead_links.count(db)
    for reason, count, example in results.left_out(db, profile):
        summary.left_out[reason], summary.examples[reason] = count, example

    summary.requests, summary.unchanged, summary.failed, summary.bytes = runs.tally(db, run_id)
    summary.stopped = None if stop is Stop.FINISHED else stop.value
    summary.waiting = frontier.size(db, quick=False)

    summary.floods = floods.summary(db)
    summary.concurrency_limit = runs.concurrency_limit(db, run_id)
    summary.traps = dict.fromkeys(traps.confirmed(db), 0)
    summary.traps |= results.counts_by_detail(db, profile, Reason.TRAP)
    summary.traps = narrowed_traps(db, profile, summary.traps)
    if summary.added == summary.listed:
        largest = largest_families(db, profile, summary.listed)
        summary.families = [FamilyCount(*each) for each in largest]
    summary.ignored_canonicals = results.ignored_canonicals(db)
    summary.unread_pagers = warnings.of(db, WarningKind.UNREAD_PAGER)
    summary.hash_routes = warnings.of(db, WarningKind.HASH_ROUTE)
    summary.blocked_origins = warnings.of(db, WarningKind.BLOCKED_ORIGIN)
    summary.warnings = warnings.of(db, WarningKind.WARNING) + warnings.of(db, WarningKind.REFUSAL)
