"""Scrapy's stats. They are filled from the store, so they count the work of every worker."""

from collections import Counter

from scrapy.statscollectors import StatsCollector

from crawler.engine.items import last_status
from crawler.reasons import Reason
from crawler.store import items, runs
from crawler.store.database import Database
from crawler.summary import Summary


def count_responses(stats: StatsCollector, db: Database, run_id: int) -> None:
    tally = runs.tally(db, run_id)
    # A 304 leaves the stored 200 in place.
    statuses = Counter[int | None]({304: tally.unchanged, 200: -tally.unchanged})
    for result in items.results_of_run(db, run_id):
        statuses[last_status(result.failure, result.status)] += result.pages
    unanswered = statuses.pop(None, 0)
    for status, count in (+statuses).items():
        stats.set_value(f"downloader/response_status_count/{status}", count)
    stats.set_value("downloader/request_count", tally.requests)
    for name in ("downloader/response_count", "response_received_count"):
        stats.set_value(name, tally.requests - unanswered)
    stats.set_value("downloader/response_bytes", tally.bytes)


def count_results(stats: StatsCollector, summary: Summary) -> None:
    for name in ("listed", "added", "changed", "removed", "dead", "failed", "waiting"):
        stats.set_value(f"sitecomb/{name}", getattr(summary, name))
    for reason in Reason:
        stats.set_value(f"sitecomb/left_out/{reason}", summary.left_out.get(reason, 0))
    if summary.hold:
        stats.set_value("sitecomb/hold", summary.hold)
