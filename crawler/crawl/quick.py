"""Which known pages a quick run reads: the hubs where news appears, then the longest unchecked."""

import re
import time
from collections.abc import Collection

from crawler.store import frontier
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.places import HUB_FANOUT
from crawler.store.plan import Plan

_SHARE_OF_SITE = 20
_LEAST_FOR_HUBS = 50
_LEAST_SLICE = 12
_MENU_PAGES = 30
_NEXT_PAGES = 2
_WEEK = 7 * 86_400
_PAGED = re.compile(
    r"(?:[/?&_-](?:page[ds]?|pageno|pn|pg|start|offset)[/=_-]?|(?:list|index)(?:[_-]\d+)?[_-])"
    r"(?!0*[01](?!\d))\d+(?:/|\.\w+|&.*)?$",
    re.IGNORECASE,
)
_DUE = "(checked_run IS NULL OR checked_run <> ?)"
_NOT_QUEUED = "NOT EXISTS (SELECT 1 FROM frontier WHERE frontier.page_id = id AND rank < 0)"


def site_size(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM answers WHERE fingerprint IS NOT NULL"))


def queue_hubs(db: Database, plan: Plan, not_checked_since: float) -> None:
    """Queue the first pages of lists. A quarter of the allowance is kept for what they show."""
    allowance = max(site_size(db) // _SHARE_OF_SITE, _LEAST_FOR_HUBS) - 1
    week_ago = int(time.time()) - _WEEK
    # Pages that lately showed news, then lists by depth. A menu page may be a list whose items
    # are all on the start page too, so the menu's largest pages count as well.
    rows = db.rows(
        "SELECT id, url FROM places JOIN pages ON id = places.page_id"
        " JOIN answers ON answers.page_id = id WHERE checked_at < ? AND fingerprint IS NOT NULL"
        " AND barren IS NULL AND article = 0 AND (yielded_at > ? OR (fanout >= ? AND depth <= 3)"
        "  OR id IN (SELECT page_id FROM places JOIN links USING (page_id) WHERE depth = 1"
        "   ORDER BY length(targets) DESC, page_id LIMIT ?))"
        " ORDER BY CASE WHEN yielded_at > ? THEN 0 WHEN fanout >= ? THEN 1 ELSE 2 END,"
        "  depth, checked_at",
        *(not_checked_since, week_ago, HUB_FANOUT, _MENU_PAGES, week_ago, HUB_FANOUT),
    )
    hubs = [id for id, url in rows if not _PAGED.search(url)][: allowance * 3 // 4]
    frontier.add(db, hubs, Rank.HUB)
    db.execute("UPDATE runs SET rechecks = ? WHERE id = ?", allowance - len(hubs), plan.run_id)


def follow_news(
    db: Database, plan: Plan, page_id: int, was_known: bool, link_ids: Collection[int], now: int
) -> None:
    """Where a page shows new links, remember it, and in a quick run read the list's next pages."""
    if max(link_ids) < plan.first_new_id:
        return
    if was_known:
        db.execute("UPDATE pages SET yielded_at = ? WHERE id = ?", now, page_id)
    elif sum(id >= plan.first_new_id for id in link_ids) <= HUB_FANOUT:
        return
    if not plan.quick:
        return
    rows = db.rows(
        "SELECT id, url FROM pages JOIN places ON places.page_id = id JOIN answers"
        f" ON answers.page_id = id WHERE id {db.among} AND fanout >= ? AND article = 0"
        f" AND barren IS NULL AND {_DUE} AND {_NOT_QUEUED} ORDER BY depth, length(url), url",
        *(db.numbers(link_ids), HUB_FANOUT, plan.run_id),
    )
    lists = [id for id, url in rows if _PAGED.search(url)] or [id for id, _ in rows]
    _spend(db, plan, lists[:_NEXT_PAGES])


def queue_slice(db: Database, plan: Plan) -> None:
    """Re-check enough to go round the site in a week, if the allowance leaves room for that."""
    size = site_size(db)
    earlier = db.value("SELECT max(started_at) FROM runs WHERE id < ?", plan.run_id) or 0
    wanted = max(_LEAST_SLICE, round(size * (time.time() - earlier) / _WEEK))
    asked = db.value(
        "SELECT count(*) FROM pages WHERE checked_run = ? AND id < ?",
        *(plan.run_id, plan.first_new_id),
    )
    room = size // _SHARE_OF_SITE - asked
    if size < _SHARE_OF_SITE * _LEAST_FOR_HUBS:
        room = max(room, HUB_FANOUT)
    ids = db.column(
        f"SELECT id FROM pages WHERE {_DUE} ORDER BY doubted DESC, coalesce(checked_at, 0), id"
        " LIMIT ?",
        *(plan.run_id, max(0, min(wanted, room))),
    )
    frontier.add(db, ids, Rank.QUICK)


def _spend(db: Database, plan: Plan, ids: list[int]) -> None:
    spend = "UPDATE runs SET rechecks = rechecks - ? WHERE id = ? AND rechecks >= ?"
    if ids and db.execute(spend, len(ids), plan.run_id, len(ids)):
        frontier.add(db, ids, Rank.QUICK)
