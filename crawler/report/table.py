"""A table of the HTML report, and the kinds of cell that it may hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

MOST_ROWS = 1000
"""The rest of a longer list is in the CSV."""


class Link(NamedTuple):
    url: str
    note: str | None = None


class Links(NamedTuple):
    links: Sequence[Link]
    more: int = 0
    in_order: bool = False


Cell = str | int | Link | Links | None


@dataclass
class Table:
    id: str
    title: str
    advice: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: int
    in_csv: bool = True
