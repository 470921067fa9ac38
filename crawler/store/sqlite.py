"""The embedded store: one SQLite file for each site."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.store.database import Database, Row

_WAIT_FOR_WRITER = 600
_OLDEST = (3, 35)  # For RETURNING.
_WAL_LIMIT = 8 << 20
_PRAGMAS = (
    "wal_autocheckpoint=0",  # See `_checkpoint`.
    "journal_mode=WAL",
    f"journal_size_limit={_WAL_LIMIT}",
    "cache_size=-16000",
)


class SQLite(Database):
    dialect: ClassVar[Mapping[str, str]] = {
        "serial": "INTEGER PRIMARY KEY AUTOINCREMENT",
        "blob": "BLOB",
        "clustered": "WITHOUT ROWID",
        "bytewise": "",
        "skip_locked": "",
        "among": "IN (SELECT value FROM json_each(?))",
    }

    def __init__(self, file: Path) -> None:
        self.place = str(file)
        self._file = file.absolute()
        self._wal = Path(f"{file.resolve()}-wal")
        if sqlite3.sqlite_version_info < _OLDEST:
            message = _(
                "This Python has SQLite {version}, and sitecomb needs 3.35 or newer. "
                "Install it on a Python that brings its own, such as one from `uv python install`."
            )
            raise SitecombError(message.format(version=sqlite3.sqlite_version))
        try:
            self._connection = sqlite3.connect(file, _WAIT_FOR_WRITER, isolation_level=None)
        except sqlite3.Error as error:
            raise self._explain(error) from error
        try:
            for pragma in _PRAGMAS:
                self.execute(f"PRAGMA {pragma}")
        except SitecombError:
            self.close()
            raise

    def _explain(self, error: sqlite3.Error) -> Exception:
        name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            message = _(
                "The state in {place} is damaged ({error}). Restore it from a backup, "
                "or move it away to start afresh."
            )
        elif name.startswith(("SQLITE_ERROR", "SQLITE_CONSTRAINT")):
            return error
        else:
            message = _(
                "Cannot use the state in {place} ({error}). Check the free space and the "
                "permissions there, or choose another folder with --state."
            )
        return SitecombError(message.format(place=self.place, error=error))

    def execute(self, sql: str, *values: Any) -> int:
        try:
            return self._connection.execute(sql, values).rowcount
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    def rows(self, sql: str, *values: Any) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        try:
            cursor = self._connection.execute(sql, values)
            while rows := cursor.fetchmany(1000):
                yield from rows
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    @contextmanager
    def transaction(self, shared: bool = False) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        if self._wal.exists() and self._wal.stat().st_size > _WAL_LIMIT:
            self._checkpoint()
        with self._write_lock():
            yield

    def _checkpoint(self) -> None:
        """Copy the WAL into the database while nobody can commit.

        Before 3.51.3, a commit that resets the WAL while a checkpoint starts can corrupt the
        database (sqlite.org/wal.html#walresetbug). Automatic checkpoints take no write lock, and
        the other modes go on without it when it is busy. The one at the last close runs alone.
        """
        try:
            # A connection cannot checkpoint inside its own transaction.
            with self._write_lock(), closing(sqlite3.connect(self._file)) as other:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from None

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def script(self, sql: str) -> None:
        # `executescript` would commit the open transaction.
        for statement in re.sub("--.*", "", sql).split(";"):
            self.execute(statement)

    def set_crawling(self, crawling: bool) -> None:
        # Such commits are whole and outlive a kill; a power cut may undo the last of them.
        self.execute(f"PRAGMA synchronous = {'NORMAL' if crawling else 'FULL'}")

    def numbers(self, values: Iterable[int]) -> str:
        return json.dumps(list(values))

    def tables(self) -> list[str]:
        return self.column(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        )

    def continue_ids(self) -> None:
        """AUTOINCREMENT sees to it."""

    def schema_version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def set_schema_version(self, version: int) -> None:
        self.execute(f"PRAGMA user_version = {version:d}")

    def close(self) -> None:
        self._connection.close()
