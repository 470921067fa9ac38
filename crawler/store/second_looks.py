"""What differs between two requests for one page, by address family."""

import json
from typing import NamedTuple

from crawler.store.database import Database


class SecondLook(NamedTuple):
    noisy_slots: frozenset[int]
    random_links: int
    looked_at: int


def every(db: Database) -> dict[str, SecondLook]:
    rows = db.rows("SELECT family, noisy_slots, random_links, looked_at FROM second_looks")
    return {
        family: SecondLook(frozenset(json.loads(slots)), links, looked_at)
        for family, slots, links, looked_at in rows
    }


def put(db: Database, family: str, look: SecondLook) -> None:
    db.execute(
        "INSERT INTO second_looks VALUES (?, ?, ?, ?) ON CONFLICT (family) DO UPDATE SET"
        " noisy_slots = excluded.noisy_slots, random_links = excluded.random_links,"
        " looked_at = excluded.looked_at",
        *(family, json.dumps(sorted(look.noisy_slots)), look.random_links, look.looked_at),
    )
