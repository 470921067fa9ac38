"""URLs that engines know of and that answer 404 or 410."""

from collections.abc import Iterable

from crawler.hashing import url_key
from crawler.store import pages
from crawler.store.database import Database


def report(db: Database, urls: Iterable[str]) -> None:
    """Note where a spider got 404 or 410. The next crawl confirms that, or forgets it."""
    db.execute_many(
        "INSERT INTO reported_missing VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(url_key(url), url) for url in urls],
    )


def count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM dead_links"))


def update(db: Database, now: int) -> None:
    believed = "SELECT id FROM answers JOIN pages ON id = page_id WHERE quarantined = 0"
    db.execute(
        f"INSERT INTO dead_links SELECT id, ? FROM pages WHERE id IN ({believed}"
        f" AND reason = 'not_found' AND {pages.WAS_ADVERTISED}) ON CONFLICT DO NOTHING",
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
