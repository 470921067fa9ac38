"""Where pages stand in the link graph."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.dead_links import known_to_engines
from crawler.store.pages import Seeded

HUB_FANOUT = 3
"""A page through which this many others are first reached is a list."""

_LONGEST_PATH = 10_000


class Step(NamedTuple):
    url: str
    depth: int | None
    is_redirect: bool


class Position(NamedTuple):
    page_id: int
    depth: int | None
    parent_id: int | None
    fanout: int


def save(db: Database, positions: Iterable[Position], replace: bool) -> None:
    if replace:
        db.execute("DELETE FROM link_depths")
    db.execute_many(
        "INSERT INTO link_depths VALUES (?, ?, ?, ?) ON CONFLICT (page_id) DO UPDATE SET"
        " depth = excluded.depth, parent_id = excluded.parent_id, fanout = excluded.fanout"
        " WHERE link_depths.depth IS NULL"
        " OR (link_depths.fanout = 0 AND link_depths.depth = excluded.depth)",
        positions,
    )


def page_ids(db: Database) -> Iterator[int]:
    return (id for (id,) in db.stream("SELECT id FROM pages"))


def redirecting(db: Database) -> list[int]:
    return db.column("SELECT page_id FROM answers WHERE reason = 'redirect'")


def kept_unlinked(db: Database) -> Iterator[int]:
    """The pages that stay in the store, with what they link to, even if nothing links to them.

    One that was still to be requested gets its chance, though its link may have gone since.
    """
    rows = db.stream(
        f"SELECT id FROM pages WHERE seeded <> {Seeded.NO} OR {known_to_engines(db)}"
        " OR feed_id IS NOT NULL OR key IN (SELECT key FROM reported_missing)"
        " OR id IN (SELECT page_id FROM dead_links)"
        " OR id IN (SELECT page_id FROM verdicts WHERE reason = 'unchecked')"
    )
    return (id for (id,) in rows)


def path_to(db: Database, page_id: int) -> list[Step]:
    """The pages that lead to this one, itself last. It is empty before a run has placed it."""
    query = (
        "SELECT parent_id, url, depth, reason FROM link_depths"
        " JOIN pages ON id = link_depths.page_id"
        " LEFT JOIN answers ON answers.page_id = id WHERE id = ?"
    )
    # By id, because rows that are left from several partial passes may form a circle.
    steps: dict[int, Step] = {}
    while page_id not in steps and len(steps) < _LONGEST_PATH and (row := db.row(query, page_id)):
        parent_id, url, depth, reason = row
        steps[page_id] = Step(url, depth, reason == "redirect")
        page_id = parent_id or page_id
    return list(reversed(steps.values()))
