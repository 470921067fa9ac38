"""Which known pages a quick run reads: the hubs where news appears, then the longest unchecked."""

import time
from collections.abc import Collection

from crawler.clock import DAY
from crawler.crawl import hubs
from crawler.store import frontier, pages
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.link_depths import HUB_FANOUT
from crawler.store.plan import Plan

_SHARE_OF_SITE = 20
_LEAST_FOR_HUBS = 50
_LEAST_SLICE = 12
_NEXT_PAGES = 2
_WEEK = 7 * DAY
_WAS_REFUSED = "(checked_run IS NOT NULL AND status IS NULL AND failing_since IS NULL)"


def queue_hubs(db: Database, plan: Plan, not_checked_since: float) -> None:
    """Queue the first pages of lists. A quarter of the allowance is kept for what they show."""
    allowance = max(_site_size(db, plan) // _SHARE_OF_SITE, _LEAST_FOR_HUBS) - 1
    ids = hubs.first_pages(db, not_checked_since, int(time.time()) - _WEEK, allowance * 3 // 4)
    frontier.add(db, ids, Rank.HUB)
    _allow(db, plan, allowance - len(ids))


def follow_news(
    db: Database, plan: Plan, page_id: int, was_known: bool, link_ids: Collection[int], now: int
) -> None:
    """Where a page shows new links, remember it, and in a quick run read the list's next pages."""
    if max(link_ids) < plan.first_new_id:
        return
    news = [id for id in link_ids if id >= plan.first_new_id]
    if was_known:
        # A sidebar shows the latest posts on every page: only an early sighting makes a hub.
        db.execute(
            "UPDATE pages SET yielded_at = ? WHERE id = ? AND EXISTS"
            f" (SELECT 1 FROM pages WHERE id {db.among} AND checked_run IS NULL)",
            *(now, page_id, db.numbers(news)),
        )
    if plan.quick and (was_known or len(news) > HUB_FANOUT):
        ids = hubs.next_pages(db, page_id, link_ids, plan.run_id)[:_NEXT_PAGES]
        spend = "UPDATE runs SET rechecks = rechecks - ? WHERE id = ? AND rechecks >= ?"
        if ids and db.execute(spend, len(ids), plan.run_id, len(ids)):
            frontier.add(db, ids, Rank.QUICK)


def queue_slice(db: Database, plan: Plan) -> None:
    """Re-check enough to go round the site in a week, if the allowance leaves room for that."""
    size = _site_size(db, plan)
    earlier = db.value("SELECT max(started_at) FROM runs WHERE id < ?", plan.run_id) or 0
    due = db.value("SELECT count(*) FROM pages") * (time.time() - earlier) / _WEEK
    room = size // _SHARE_OF_SITE - db.value(
        "SELECT count(*) FROM pages WHERE checked_run = ? AND id < ?",
        *(plan.run_id, plan.first_new_id),
    )
    if size < _SHARE_OF_SITE * _LEAST_FOR_HUBS:
        room = max(room, _LEAST_SLICE)
    count = max(0, min(max(_LEAST_SLICE, round(due)), room))
    _allow(db, plan, room - count)
    # Addresses that rules forbade cost no request while the rules stand, so they take no room.
    for kind in ("NOT", ""):
        ids = db.column(
            f"SELECT id FROM pages LEFT JOIN answers ON page_id = id WHERE {kind} {_WAS_REFUSED}"
            " AND coalesce(checked_run, 0) <> ?"
            f" ORDER BY coalesce(checked_run, 0), {pages.SCATTERED} LIMIT ?",
            *(plan.run_id, count),
        )
        frontier.add(db, ids, Rank.QUICK)


def _site_size(db: Database, plan: Plan) -> int:
    return int(
        db.value(
            "SELECT count(*) FROM pages LEFT JOIN answers ON page_id = id"
            " WHERE id < ? AND (fingerprint IS NOT NULL OR quarantined = 1)",
            plan.first_new_id,
        )
    )


def _allow(db: Database, plan: Plan, rechecks: int) -> None:
    db.execute("UPDATE runs SET rechecks = ? WHERE id = ?", rechecks, plan.run_id)
