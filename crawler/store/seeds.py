"""Which pages are the start page and the user's seeds."""

from collections.abc import Collection

from crawler.store.database import Database
from crawler.store.pages import Seeded


def clear(db: Database) -> None:
    db.execute(f"UPDATE pages SET seeded = {Seeded.NO} WHERE seeded <> {Seeded.NO}")


def mark(db: Database, ids: Collection[int], seeded: Seeded) -> None:
    db.execute(f"UPDATE pages SET seeded = ? WHERE id {db.among}", seeded.value, db.numbers(ids))
