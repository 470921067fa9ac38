"""What the site's pages have shown about the slots that hold dates."""

from collections.abc import Iterable

from crawler.page.dates.candidates import DateSlot, SlotRole
from crawler.store.database import Database
from crawler.store.listings import QUALIFIES


def sample(db: Database, profile: str, size: int) -> list[str]:
    """`answers.dates` of some pages. Keys are hashes of URLs, so any crawl draws the same."""
    return db.column(
        "SELECT (SELECT NULL FROM answers WHERE page_id = id) FROM pages WHERE EXISTS"
        f" (SELECT 1 FROM answers WHERE page_id = id AND published IS NOT NULL) AND {QUALIFIES}"
        " ORDER BY key LIMIT ?",
        *(profile, size),
    )


def replace(db: Database, slots: Iterable[DateSlot]) -> None:
    db.execute("DELETE FROM date_slots")
    db.execute_many(
        "INSERT INTO date_slots (slot, role, pages, day) VALUES (?, ?, ?, ?)",
        [(slot, role.value, pages, day) for slot, role, pages, day in slots],
    )


def get_all(db: Database) -> list[DateSlot]:
    """The slots on most pages first."""
    rows = db.rows("SELECT slot, role, pages, day FROM date_slots ORDER BY pages DESC, slot")
    return [DateSlot(slot, SlotRole(role), pages, day) for slot, role, pages, day in rows]
