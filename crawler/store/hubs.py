"""What a quick run needs to choose its pages."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.link_depths import HUB_FANOUT
from crawler.store.pages import SCATTERED, Seeded

_MENU_PAGES = 30
_DEEPEST_LIST = 4

# A list that is empty may get its first item.
_JUNK = ", ".join(f"'{r}'" for r in Reason if r.is_junk and r is not Reason.EMPTY)
_CANDIDATES = (
    "SELECT id, url, depth, fanout, coalesce(length(targets), 0) / 4, yielded_at, article,"
    f" EXISTS (SELECT 1 FROM verdicts WHERE profile IN ('baidu', 'google')"
    f"  AND verdicts.page_id = id AND verdicts.reason IN ({_JUNK}))"
    " FROM pages JOIN link_depths ON link_depths.page_id = id"
    " LEFT JOIN answers ON answers.page_id = id LEFT JOIN links ON links.page_id = id"
    # A quarantined answer may be wrong, so it rules nothing out.
    " WHERE (quarantined = 1 OR fingerprint IS NOT NULL) AND skipped IS NULL"
)
_WAS_REFUSED = "(checked_run IS NOT NULL AND status IS NULL AND failing_since IS NULL)"


class HubCandidate(NamedTuple):
    id: int
    url: str
    depth: int | None
    fanout: int
    links: int
    yielded_at: int | None
    is_article: int | None
    is_junk: bool


def candidates(db: Database, checked_before: float, news_since: int) -> list[HubCandidate]:
    """Pages that lately showed news or lead to several others, shallowest first.

    The menu's largest pages count too: a list's items may all be on the start page as well.
    """
    rows = db.rows(
        f"{_CANDIDATES} AND checked_at < ? AND seeded <> {Seeded.START}"
        " AND (yielded_at > ? OR (fanout >= ? AND depth <= ?) OR id IN"
        "  (SELECT page_id FROM link_depths LEFT JOIN links USING (page_id) WHERE depth = 1"
        "   ORDER BY coalesce(length(targets), 0) DESC, page_id LIMIT ?))"
        " ORDER BY coalesce(depth, ?), CASE WHEN fanout >= ? THEN 0 ELSE 1 END,"
        f" checked_run, {SCATTERED}",
        *(checked_before, news_since, HUB_FANOUT, _DEEPEST_LIST, _MENU_PAGES),
        *(_DEEPEST_LIST, HUB_FANOUT),
    )
    return list(map(HubCandidate._make, rows))


def unread(db: Database, ids: Collection[int], run_id: int) -> list[HubCandidate]:
    """Those of `ids` that this run has neither read nor queued."""
    rows = db.rows(
        f"{_CANDIDATES} AND id {db.among} AND checked_run <> ? AND NOT EXISTS"
        f" (SELECT 1 FROM frontier WHERE frontier.page_id = id AND rank < {Rank.NEW})",
        *(db.numbers(ids), run_id),
    )
    return list(map(HubCandidate._make, rows))


def url_of(db: Database, page_id: int) -> str:
    return str(db.value("SELECT url FROM pages WHERE id = ?", page_id))


def fanouts(db: Database) -> Iterator[tuple[str, int]]:
    """Each page's URL, and the number of pages that are first reached through it."""
    return db.stream("SELECT url, fanout FROM pages JOIN link_depths ON page_id = id")


def note_news(db: Database, page_id: int, new_ids: Collection[int], now: int) -> None:
    """A sidebar shows the latest posts on every page, so only an early sighting makes a hub."""
    db.execute(
        "UPDATE pages SET yielded_at = ? WHERE id = ? AND EXISTS"
        f" (SELECT 1 FROM pages WHERE id {db.among} AND checked_run IS NULL)",
        *(now, page_id, db.numbers(new_ids)),
    )


def site_size(db: Database, first_new_id: int) -> int:
    """The HTML pages that were known before this run."""
    return int(
        db.value(
            "SELECT count(*) FROM pages LEFT JOIN answers ON page_id = id"
            " WHERE id < ? AND (fingerprint IS NOT NULL OR quarantined = 1)",
            first_new_id,
        )
    )


def address_count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM pages WHERE skipped IS NULL"))


def rechecked(db: Database, run_id: int, first_new_id: int) -> int:
    query = "SELECT count(*) FROM pages WHERE checked_run = ? AND id < ?"
    return int(db.value(query, run_id, first_new_id))


def longest_unchecked(db: Database, run_id: int, count: int) -> list[int]:
    """`count` pages, and as many addresses that rules forbade, since those cost no request."""
    return [
        id
        for kind in ("NOT", "")
        for id in db.column(
            f"SELECT id FROM pages LEFT JOIN answers ON page_id = id WHERE {kind} {_WAS_REFUSED}"
            " AND skipped IS NULL AND coalesce(checked_run, 0) <> ?"
            f" ORDER BY coalesce(checked_run, 0), {SCATTERED} LIMIT ?",
            *(run_id, count),
        )
    ]
