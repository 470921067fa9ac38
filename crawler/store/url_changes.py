"""Formerly listed addresses that answer 301: those of single pages, and those of a whole origin."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.clock import DAY
from crawler.hashing import url_key
from crawler.store import metadata, pages
from crawler.store.database import Database
from crawler.store.entries import UrlPair
from crawler.urls.site import host_of

KEPT = 90 * DAY


class OldAddress(NamedTuple):
    page_id: int
    url: str


def note_published(db: Database, origin: str) -> None:
    metadata.put(db, "files_origin", origin)


def note_move(db: Database, origin: str, now: int) -> None:
    """Keep the published addresses, if the site has left their origin. Call it before judging."""
    old = metadata.get(db, "files_origin")
    if old and old != origin:
        # A change of scheme or of www. has respelled the pages already.
        for prefix in (origin, old):
            db.execute(
                "INSERT INTO old_addresses (page_id, url, moved_at)"
                " SELECT id, ? || substr(url, ?), ? FROM pages"
                f" WHERE url >= ? AND url < ? AND {pages.IS_LISTED}"
                " ON CONFLICT (page_id) DO UPDATE SET url = excluded.url, checked_at = 0,"
                " moved_at = excluded.moved_at, target = NULL"
                " WHERE old_addresses.url <> excluded.url",
                *(old, len(prefix) + 1, now, *pages.url_range(prefix)),
            )
    db.execute(
        "DELETE FROM old_addresses WHERE moved_at < ? OR url >= ? AND url < ?",
        *(now - KEPT, *pages.url_range(origin)),
    )


def counts(db: Database) -> tuple[int, int]:
    """How many old addresses have never been checked, and how many have."""
    query = "SELECT count(*), count(CASE WHEN checked_at > 0 THEN 1 END) FROM old_addresses"
    total, checked = db.rows(query)[0]
    return total - checked, checked


def longest_unchecked(db: Database, limit: int) -> Iterator[list[OldAddress]]:
    """In batches, between which the table may be written to."""
    ids = db.column("SELECT page_id FROM old_addresses ORDER BY checked_at, page_id LIMIT ?", limit)
    for chunk in chunks(ids, 200):
        query = f"SELECT page_id, url FROM old_addresses WHERE page_id {db.among} ORDER BY page_id"
        yield list(map(OldAddress._make, db.rows(query, db.numbers(chunk))))


def save_targets(db: Database, targets: Mapping[int, str | None], now: int) -> None:
    db.execute_many(
        "UPDATE old_addresses SET target = ?, checked_at = ? WHERE page_id = ?",
        [(target, now, page_id) for page_id, target in targets.items()],
    )


def one_to_one(db: Database, profile: str, host: str, now: int) -> Iterator[UrlPair]:
    """Old and new addresses, where the new one is listed on `host` and has no other old one."""
    rows = db.stream(
        "SELECT min(url), target FROM ("
        " SELECT r.url, a.target FROM removals r CROSS JOIN pages p CROSS JOIN answers a"
        " WHERE r.profile = ? AND r.removed_at >= ? AND p.key = r.key AND a.page_id = p.id"
        " AND a.status = 301 AND p.quarantined = 0 AND NOT EXISTS"
        # A page that moved along with its origin was published only under the old one.
        " (SELECT 1 FROM old_addresses o WHERE o.page_id = p.id AND o.target = a.target)"
        " UNION ALL SELECT url, target FROM old_addresses WHERE moved_at >= ?"
        ") moves WHERE target IS NOT NULL GROUP BY target HAVING count(DISTINCT url) = 1"
        " ORDER BY 1",
        *(profile, now - KEPT, now - KEPT),
    )
    for chunk in chunks(map(UrlPair._make, rows)):
        listed = set(
            db.column(
                "SELECT url FROM pages CROSS JOIN listings"
                f" WHERE key {db.among} AND profile = ? AND page_id = id",
                db.numbers(url_key(pair.second) for pair in chunk),
                profile,
            )
        )
        yield from (p for p in chunk if p.second in listed and host_of(p.second) == host)
