"""What the site's pages have shown about the slots that hold dates."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.listings import QUALIFIES


class SlotRole(StrEnum):
    """What the pages of a site show about a slot."""

    OWN = "own"
    """About one date a page, which differs from page to page."""
    SHARED = "shared"
    """Most pages give one day as their own. That dates a new page, and moves no date."""
    STAMP = "stamp"
    """Most pages give one day of modification, though published apart: a rebuild wrote it."""
    TEMPLATE = "template"
    """The same date on most pages, and no byline."""
    TODAY = "today"
    LIST = "list"


class DateSlot(NamedTuple):
    slot: str
    role: SlotRole
    pages: int
    """How many pages of the sample have it."""
    day: int | None = None
    """For SHARED and STAMP, which say nothing of a page with another day. Counted from 1970."""


def sample(db: Database, profile: str, size: int) -> list[str]:
    """`answers.dates` of some pages. Keys are hashes of URLs, so any crawl draws the same."""
    return db.column(
        "SELECT (SELECT dates FROM answers WHERE page_id = id) FROM pages WHERE EXISTS"
        f" (SELECT 1 FROM answers WHERE page_id = id AND dates IS NOT NULL) AND {QUALIFIES}"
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
