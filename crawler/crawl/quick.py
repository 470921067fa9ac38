"""Which known pages a quick run reads: the hubs where news appears, then the longest unchecked."""

import time
from collections.abc import Collection

from crawler.clock import DAY
from crawler.crawl.hubs import first_pages, next_pages
from crawler.store import frontier, hubs, runs
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.link_depths import HUB_FANOUT
from crawler.store.plan import Plan

_SHARE_OF_SITE = 20
_LEAST_FOR_HUBS = 50
_LEAST_SLICE = 12
_NEXT_PAGES = 2
_WEEK = 7 * DAY


def queue_hubs(db: Database, plan: Plan, not_checked_since: float) -> None:
    """Queue the first pages of lists. A quarter of the allowance is kept for what they show."""
    allowance = max(hubs.site_size(db, plan.first_new_id) // _SHARE_OF_SITE, _LEAST_FOR_HUBS) - 1
    ids = first_pages(db, not_checked_since, int(time.time()) - _WEEK, allowance * 3 // 4)
    frontier.add(db, ids, Rank.HUB)
    runs.allow_rechecks(db, plan.run_id, allowance - len(ids))


def follow_news(
    db: Database, plan: Plan, page_id: int, was_known: bool, link_ids: Collection[int], now: int
) -> None:
    """Where a page shows new links, remember it, and in a quick run read the list's next pages."""
    if max(link_ids) < plan.first_new_id:
        return
    news = [id for id in link_ids if id >= plan.first_new_id]
    if was_known:
        hubs.note_news(db, page_id, news, now)
    if plan.quick and (was_known or len(news) > HUB_FANOUT):
        ids = next_pages(db, page_id, link_ids, plan.run_id)[:_NEXT_PAGES]
        if ids and runs.spend_rechecks(db, plan.run_id, len(ids)):
            frontier.add(db, ids, Rank.QUICK)


def queue_slice(db: Database, plan: Plan) -> None:
    """Re-check enough to go round the site in a week, if the allowance leaves room for that."""
    size = hubs.site_size(db, plan.first_new_id)
    due = hubs.address_count(db) * (time.time() - runs.previous_start(db, plan.run_id)) / _WEEK
    room = size // _SHARE_OF_SITE - hubs.rechecked(db, plan.run_id, plan.first_new_id)
    if size < _SHARE_OF_SITE * _LEAST_FOR_HUBS:
        room = max(room, _LEAST_SLICE)
    count = max(0, min(max(_LEAST_SLICE, round(due)), room))
    runs.allow_rechecks(db, plan.run_id, room - count)
    frontier.add(db, hubs.longest_unchecked(db, plan.run_id, count), Rank.QUICK)
