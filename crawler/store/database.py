"""The little that the store needs from a database. Its SQL is written once, with `?` marks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any, ClassVar, TypeVar

Row = tuple[Any, ...]
T = TypeVar("T")


class ConnectionLostError(Exception):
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
    def transaction(self) -> AbstractContextManager[object]:
        """All or nothing. An inner transaction is part of the outer one."""

    @abstractmethod
    def script(self, sql: str) -> None:
        """Run several statements inside the current transaction."""

    @abstractmethod
    def set_lazy_sync(self, lazy: bool) -> None:
        """Lazy commits are whole and outlive a kill; a power cut may undo the last of them."""

    @abstractmethod
    def numbers(self, values: Iterable[int]) -> Any:
        """The value for the mark in `dialect["among"]`, as in `WHERE id {among}`."""

    @abstractmethod
    def schema_version(self, lock: bool = False) -> int: ...

    @abstractmethod
    def set_schema_version(self, version: int) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @property
    def among(self) -> str:
        return self.dialect["among"]

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]


def chunks(items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """For statements over more rows than should be in memory at once."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
