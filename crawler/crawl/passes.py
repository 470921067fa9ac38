"""A pass requests every known page once. It may span several runs."""

import time
from enum import StrEnum

from crawler.clock import DAY
from crawler.crawl import quick
from crawler.store import documents, frontier, metadata
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop

_STALE_AFTER = 12 * 3600
_HUBS_FRESH_FOR = 600


class Pass(StrEnum):
    UNDER_WAY = "under_way"
    PAUSED = "paused"
    """By --max-time, on purpose: it is continued however long ago that was."""


def queue(db: Database, plan: Plan, options_hash: int) -> bool:
    """Fill the frontier for this run, and tell whether it continues an earlier one."""
    now = int(time.time())
    frontier.forget_tries(db)
    if metadata.get(db, "options_hash") != options_hash:
        # The URLs in an unchanged sitemap may be spelled or scoped otherwise now.
        documents.forget_validators(db)
        metadata.put(db, "options_hash", options_hash)
    if plan.quick:
        quick.queue_hubs(db, plan, not_checked_since=now + 1)
        return False
    resumed = _can_resume(db, now)
    if resumed:
        quick.queue_hubs(db, plan, not_checked_since=now - _HUBS_FRESH_FOR)
        frontier.add_unanswered(db, options_hash)
    else:
        metadata.put(db, "pass_began", plan.run_id)
        frontier.add_known(db, options_hash, rarely_since=now - 7 * DAY, dead_before=now - 30 * DAY)
    metadata.put(db, "pass", Pass.UNDER_WAY)
    return resumed


def end(db: Database, plan: Plan, stop: Stop) -> None:
    if not plan.quick:
        is_paused = stop is Stop.MAX_TIME and not frontier.is_empty(db, quick=False)
        metadata.put(db, "pass", Pass.PAUSED if is_paused else None)


def _can_resume(db: Database, now: int) -> bool:
    state = metadata.get(db, "pass")
    if state == Pass.UNDER_WAY:
        # What was checked before last night's kill is due again.
        last_check = frontier.last_check(db) or now
        return bool(now - last_check < _STALE_AFTER)
    return bool(state == Pass.PAUSED)
