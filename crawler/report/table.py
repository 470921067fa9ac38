"""A table of the HTML report, and the kinds of cell that it may hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crawler.i18n import N_, _
from crawler.reasons import Reason
from crawler.store.findings import TitledPage

MOST_ROWS = 1000
"""The rest of a longer list is in the CSV."""

UNSAFE_TO_OPEN = (Reason.ACTION, Reason.PRIVATE)

_ENGINES = {"baidu": N_("Baidu"), "google": N_("Google")}


def profile_name(profile: str) -> str:
    return _(_ENGINES[profile])


class Link(NamedTuple):
    url: str
    note: str | None = None
    title: str | None = None
    is_live: bool = True
    """False where a click could act on the site, as by logging its owner out."""


class Links(NamedTuple):
    links: Sequence[Link]
    more: int = 0
    in_order: bool = False

    @classmethod
    def titled(cls, pages: Mapping[int, TitledPage], ids: Iterable[int]) -> "Links":
        """A crawl that is under way may have deleted a page since it was counted."""
        return cls([Link(pages[id].url, title=pages[id].title) for id in ids if id in pages])


class Code(NamedTuple):
    """A pattern, a slot, or a line of robots.txt."""

    text: str


class Paste(NamedTuple):
    """Lines to copy, under what they do."""

    effect: str
    text: str


class Percent(NamedTuple):
    percent: int


Cell = str | int | Link | Links | Code | Paste | Percent | None


@dataclass
class Table:
    id: str
    title: str
    advice: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: int
    total_rows: int | None = None
    """Where `total` counts pages and each row stands for several."""
    in_csv: bool = True
    folded: int = 10
    """The rows that show at first."""
    snippet: str = ""
    """Code that `advice` speaks of."""

    def numeric_columns(self) -> list[bool]:
        columns = range(len(self.columns))
        return [any(isinstance(row[n], int | Percent) for row in self.rows) for n in columns]
