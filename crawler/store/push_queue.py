"""What is common to push queues. A queue is no table: it is what is listed, less what was sent."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.push_log import PushLog, QueuedUrl
from crawler.store.push_marks import PushMark

# CROSS JOIN fixes the order in which SQLite reads the tables.
LISTED = "listings l CROSS JOIN pages p WHERE p.id = l.page_id AND l.profile = ?"
LISTED_BY_PAGE = "pages p CROSS JOIN listings l WHERE l.page_id = p.id AND l.profile = ?"
SENT = "SELECT 1 FROM pushes s WHERE s.engine = ? AND s.key = p.key"
BARRED = f"coalesce(p.push_mark, -1) = {PushMark.NEVER}"
UNDER = "substr(p.url, 1, ?) = ?"


class Selection(NamedTuple):
    """Which part of a queue a push takes. By default, all of it."""

    keys: tuple[int, ...] = ()
    """Only the URLs with these keys."""
    holds_backlog: bool = False
    """Where there is a quota, keep it for new articles."""
    everything: bool = False
    """Where only changes go, send the unchanged pages too."""
    only_sound: bool = False
    """Where a page goes only once, one that is failing or may be gone waits."""


class PushQueue(PushLog, ABC):
    def __init__(
        self, db: Database, engine: str, preferred_profile: str, selection: Selection | None
    ) -> None:
        super().__init__(db, engine, preferred_profile)
        self.selection = selection or Selection()

    @abstractmethod
    def waiting(self, limit: int) -> list[QueuedUrl]:
        """The first of the selection."""

    @abstractmethod
    def holds(self, key: int) -> bool: ...

    @abstractmethod
    def backlog(self) -> int:
        """How many URLs wait, selected or not."""

    def is_listed(self, key: int) -> bool:
        query = f"SELECT 1 FROM {LISTED_BY_PAGE} AND p.key = ?"
        return self.db.row(query, self.profile, key) is not None

    def put_back(self) -> None:
        """The selected URLs, or else all that the engine did not accept, are to go again."""
        db, sent = self.db, "DELETE FROM pushes WHERE engine = ?"
        if self.selection.keys:
            db.execute(f"{sent} AND key {db.among}", self.engine, db.numbers(self.selection.keys))
        else:
            db.execute(f"{sent} AND state <> 'accepted'", self.engine)


def exploring_runs(db: Database) -> list[int]:
    """Full runs of a first pass, or under wider options. What they listed was there before."""
    return db.column("SELECT id FROM runs WHERE quick = 0 AND status = 'done' AND growth IS NULL")


def prefix(origin: str) -> tuple[int, str]:
    """The values for `UNDER`."""
    return len(origin) + 1, origin + "/"
