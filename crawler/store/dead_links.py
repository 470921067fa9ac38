"""URLs that engines know of and that answer 404 or 410."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.reasons import Reason
from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.pages import IS_LISTED, Seeded

_JUNK = ", ".join(f"'{reason}'" for reason in Reason if reason.is_junk)
_MISSING = (
    "FROM answers JOIN pages ON id = answers.page_id WHERE reason = 'not_found' AND quarantined = 0"
)
_IS_DEAD = "id IN (SELECT page_id FROM dead_links)"


class Missing(NamedTuple):
    """A page whose 404 or 410 is not confirmed."""

    id: int
    url: str
    checked_at: int
    is_listed: bool
    would_be_dead: bool


def known_to_engines(db: Database) -> str:
    """A condition on a row of `pages`. The junk that an upgrade removed is best forgotten."""
    junk_until = int(metadata.get(db, "junk_removed_until") or 0)
    return (
        f"(sitemap_id IS NOT NULL OR {IS_LISTED}"
        " OR EXISTS (SELECT 1 FROM removals WHERE profile IN ('baidu', 'google')"
        f"  AND removals.key = pages.key"
        f"  AND (run > {junk_until} OR removals.reason NOT IN ({_JUNK}))))"
    )


def _would_be_dead(db: Database) -> str:
    is_reported = "key IN (SELECT key FROM reported_missing)"
    return f"(({known_to_engines(db)} OR {is_reported}) AND NOT {_IS_DEAD})"


def report(db: Database, urls: Iterable[str]) -> None:
    """Note where a spider got 404 or 410. The next crawl confirms that, or forgets it."""
    db.execute_many(
        "INSERT INTO reported_missing VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(url_key(url), url) for url in urls],
    )


def reported(db: Database, most: int) -> list[str]:
    db.execute(
        "DELETE FROM reported_missing WHERE key IN"
        " (SELECT key FROM dead_links JOIN pages ON id = page_id)"
    )
    return db.column("SELECT url FROM reported_missing ORDER BY key LIMIT ?", most)


def forget_reports(db: Database, urls: Iterable[str]) -> None:
    db.execute(f"DELETE FROM reported_missing WHERE key {db.among}", db.numbers(map(url_key, urls)))


def doubt_new(db: Database) -> None:
    """Mark as unconfirmed each 404 that would make a new dead link, however old it is."""
    db.execute(
        f"INSERT INTO unconfirmed SELECT id {_MISSING} AND {_would_be_dead(db)}"
        " ON CONFLICT DO NOTHING"
    )


def unconfirmed(db: Database) -> list[Missing]:
    """In the order of their answers."""
    rows = db.stream(
        f"SELECT id, url, checked_at, {IS_LISTED}, {_would_be_dead(db)} {_MISSING}"
        " AND id IN (SELECT page_id FROM unconfirmed) ORDER BY checked_at, id"
    )
    return list(map(Missing._make, rows))


def confirm(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM unconfirmed WHERE page_id {db.among}", db.numbers(ids))


def missing_in_run(db: Database, run_id: int) -> list[int]:
    return db.column(f"SELECT id {_MISSING} AND checked_run = ?", run_id)


def working_pages(db: Database, run_id: int, most: int) -> Iterator[str]:
    """Pages that this run got, the start page last, since a cache may keep it up."""
    query = (
        "SELECT url FROM answers JOIN pages ON id = page_id WHERE checked_run = ?"
        " AND status = 200 AND reason IS NULL AND failure IS NULL AND text_length IS NOT NULL"
    )
    for seeded in ("<>", "="):
        rows = db.stream(f"{query} AND seeded {seeded} {Seeded.START} LIMIT ?", run_id, most)
        yield from (url for (url,) in rows)


def count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM dead_links"))


def update(db: Database, now: int) -> None:
    """Every 404 that is still stored has been confirmed, if it makes a dead link."""
    db.execute(
        f"INSERT INTO dead_links SELECT id, ? {_MISSING} AND {_would_be_dead(db)}"
        " ON CONFLICT DO NOTHING",
        now,
    )
    db.execute(
        "DELETE FROM dead_links WHERE page_id IN"
        " (SELECT page_id FROM verdicts WHERE reason = 'out_of_scope')"
    )
    # A redirect is an answer too: calling it dead would throw away what the old address earned.
    db.execute(
        "DELETE FROM dead_links WHERE EXISTS (SELECT 1 FROM answers JOIN pages ON id = page_id"
        " WHERE id = dead_links.page_id AND quarantined = 0"
        " AND (status = 200 OR reason = 'redirect') AND coalesce(reason, '') <> 'soft_404')"
    )
    db.execute(
        "DELETE FROM unconfirmed WHERE NOT EXISTS (SELECT 1 FROM answers"
        " WHERE answers.page_id = unconfirmed.page_id AND reason = 'not_found')"
    )


def settle_reports(db: Database, run_id: int) -> None:
    """Forget the reported addresses that this run found not to be missing."""
    db.execute(
        "DELETE FROM reported_missing WHERE EXISTS (SELECT 1 FROM pages"
        " LEFT JOIN answers ON page_id = id WHERE pages.key = reported_missing.key"
        " AND checked_run = ? AND failing_since IS NULL AND coalesce(reason, '') <> 'not_found')",
        run_id,
    )
