"""Responses from a held run are ignored until a later run fetches them again."""

from crawler.store import documents, links, pages
from crawler.store.database import Database
from crawler.store.runs import LAST_DONE


def cast(db: Database) -> None:
    """Quarantine all since the last published run, because a failed run was never guarded."""
    db.execute(
        f"UPDATE pages SET quarantined = 1 WHERE quarantined = 0 AND checked_run > {LAST_DONE}"
    )


def lift(db: Database) -> None:
    db.execute("UPDATE pages SET quarantined = 0 WHERE quarantined = 1")


def remain(db: Database) -> bool:
    return db.row("SELECT 1 FROM pages WHERE quarantined = 1 LIMIT 1") is not None


def hold_copies(db: Database, profile: str, first_new_id: int) -> None:
    """An old copy of a listed page waits until that page has been read again."""
    db.execute(
        "INSERT INTO verdicts SELECT ?, id, 'unchecked', '' FROM answers JOIN pages ON id = page_id"
        f" WHERE id < ? AND NOT {pages.IS_LISTED} AND fingerprint IN"
        " (SELECT coalesce(e.fingerprint, a.fingerprint) FROM pages"
        "  JOIN answers a ON a.page_id = id LEFT JOIN earlier_answers e ON e.page_id = id"
        f"  WHERE quarantined = 1 AND {pages.IS_LISTED}) ON CONFLICT DO NOTHING",
        *(profile, first_new_id),
    )


def forget_finds(db: Database, first_id: int) -> None:
    """Drop the addresses that a held run found, such as a maintenance page.

    What pointed at them is read in full next time, so the real ones are found again.
    """
    query = f"SELECT id FROM pages WHERE id >= ? AND NOT {pages.IS_LISTED}"
    if not (finds := set(db.column(query, first_id))):
        return
    sources = links.sources_of(db, finds)
    for id, targets in links.of(db, sources):
        links.save(db, {id: set(targets) - finds})
    pages.read_again(db, sources)
    pages.delete(db, finds)
    documents.forget_validators(db)
