"""The little that the store needs from a database. Its SQL is written once, with `?` marks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, ClassVar, TypeVar

from crawler.errors import BusyError, SitecombError
from crawler.i18n import _

Row = tuple[Any, ...]
T = TypeVar("T")

_ATTEMPTS = 5


class ConnectionLostError(SitecombError):
    """The database went away in mid-transaction; the transaction may be tried again."""


class Database(ABC):
    place: str
    """Where it is, for messages: never holds a password."""

    dialect: ClassVar[Mapping[str, str]]
    """The few spellings that differ: serial, blob, clustered, bytewise, skip_locked and among."""

    @abstractmethod
    def execute(self, sql: str, *values: Any) -> int:
        """Run a statement and return the number of rows that it changed."""

    @abstractmethod
    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def rows(self, sql: str, *values: Any) -> list[Row]: ...

    @abstractmethod
    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        """Like `rows`, in flat memory. Other statements may run meanwhile, on other tables."""

    @abstractmethod
    def transaction(self, shared: bool = False) -> AbstractContextManager[object]:
        """All or nothing. An inner transaction is part of the outer one.

        A site's transactions take turns. Only a `shared` one may run beside another.
        """

    @property
    @abstractmethod
    def in_transaction(self) -> bool: ...

    @abstractmethod
    def script(self, sql: str) -> None:
        """Run several statements inside the current transaction."""

    @abstractmethod
    def set_crawling(self, crawling: bool) -> None:
        """Prepare for many short transactions beside other workers', or go back to the usual."""

    @abstractmethod
    def numbers(self, values: Iterable[int]) -> Any:
        """The value for the mark in `dialect["among"]`, as in `WHERE id {among}`."""

    @abstractmethod
    def tables(self) -> list[str]:
        """Those that the migrations have made."""

    @abstractmethod
    def continue_ids(self) -> None:
        """After rows were inserted with ids of their own."""

    @abstractmethod
    def schema_version(self) -> int: ...

    @abstractmethod
    def set_schema_version(self, version: int) -> None:
        """Call it before the statements that bring the tables there, in their transaction."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def among(self) -> str:
        return self.dialect["among"]

    def attempt(self, work: Callable[[], T], shared: bool = False) -> T:
        """Do `work` in a transaction, and again from the start if the server restarts meanwhile."""
        for _attempt in range(0 if self.in_transaction else _ATTEMPTS - 1):
            with suppress(ConnectionLostError), self.transaction(shared):
                return work()
        with self.transaction(shared):
            return work()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]


def busy(site: str) -> BusyError:
    message = _("Another run is using the state of {site}. Wait for it to end.")
    return BusyError(message.format(site=site))


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold NUL. Browsers show it as this character too."""
    return text.replace("\0", "\ufffd")
