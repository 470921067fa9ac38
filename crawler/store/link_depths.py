"""Reading where pages stand in the link graph."""

from typing import NamedTuple

from crawler.store.database import Database

HUB_FANOUT = 3
"""A page through which this many others are first reached is a list."""

_LONGEST_PATH = 10_000


class Step(NamedTuple):
    url: str
    depth: int | None
    is_redirect: bool


def path_to(db: Database, page_id: int) -> list[Step]:
    """The pages that lead to this one, itself last. It is empty before a run has placed it."""
    query = (
        "SELECT parent_id, url, depth, reason FROM link_depths"
        " JOIN pages ON id = link_depths.page_id"
        " LEFT JOIN answers ON answers.page_id = id WHERE id = ?"
    )
    # By id, because places that are left from several partial passes may form a circle.
    steps: dict[int, Step] = {}
    while page_id not in steps and len(steps) < _LONGEST_PATH and (row := db.row(query, page_id)):
        parent_id, url, depth, reason = row
        steps[page_id] = Step(url, depth, reason == "redirect")
        page_id = parent_id or page_id
    return list(reversed(steps.values()))
