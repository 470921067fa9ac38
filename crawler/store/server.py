"""Reaching a PostgreSQL server, and holding locks there. No message repeats its address."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import psycopg
from psycopg import RawCursor
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import FloatLoader

from crawler.errors import SitecombError, UsageError
from crawler.hashing import hash64
from crawler.i18n import _
from crawler.store.database import busy

Connection = psycopg.Connection[tuple[Any, ...]]

PATIENCE = 120
"""Seconds that a server may take to come back."""

_OLDEST = 12  # For ANALYZE (SKIP_LOCKED).

# Both ends notice within half a minute that the other's machine is gone.
_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 10,
    "fallback_application_name": "sitecomb",
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
}
# The connection that holds a lock is idle for a whole run. Not every version has every timeout.
_SESSION = """
SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
SET default_transaction_isolation = 'read committed'; SET client_min_messages = error;
SET jit = off; SET random_page_cost = 1.1; SET cursor_tuple_fraction = 1; SET work_mem = '32MB';
SET default_statistics_target = 10;
SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN
    ('statement_timeout', 'lock_timeout', 'idle_session_timeout', 'transaction_timeout')
"""


class Server:
    def __init__(self, address: str) -> None:
        self._parameters = _parse(address)
        host, port, name = (self._parameters.get(key) for key in ("host", "port", "dbname"))
        self.place = f"postgresql://{host or ''}{f':{port}' if port else ''}/{name or ''}"
        self._locks: dict[tuple[str, str], Connection] = {}

    def connect(self) -> Connection:
        try:
            return self._connect()
        except psycopg.Error as error:
            raise self._unreachable(error) from None

    def reconnect(self) -> Connection:
        """Wait for the server. A restart has freed our locks, so they are taken again first."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                for site, job in self._locks:
                    self._renew(site, job)
                return self._connect()
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline:
                    raise self._unreachable(error) from None
                time.sleep(0.2)

    @contextmanager
    def lock(self, site: str, job: str) -> Iterator[None]:
        try:
            self._take(site, job)
        except psycopg.Error as error:
            raise self._unreachable(error) from None
        try:
            yield
        finally:
            # Closing would free it too, but only a moment later.
            with closing(self._locks.pop((site, job))) as holder, suppress(psycopg.Error):
                holder.execute("SELECT pg_advisory_unlock_all()")

    def describe(self, error: psycopg.Error) -> str:
        text = str(error).strip().partition("\n")[0].removeprefix("connection failed: ")
        for password in (self._parameters.get("password"), os.environ.get("PGPASSWORD")):
            text = text.replace(password, "***") if password else text
        return " ".join(text.split())

    def _connect(self) -> Connection:
        parameters: dict[str, Any] = _DEFAULTS | self._parameters | {"client_encoding": "UTF8"}
        connection = psycopg.connect(**parameters, autocommit=True, cursor_factory=RawCursor)
        try:
            self._check_version(connection)
            connection.execute(_SESSION)
        except BaseException:
            connection.close()
            raise
        # An average is a float, as on SQLite.
        connection.adapters.register_loader("numeric", FloatLoader)
        return connection

    def _check_version(self, connection: Connection) -> None:
        if (version := connection.info.server_version // 10_000) < _OLDEST:
            message = _(
                "{place} runs PostgreSQL {version}, and sitecomb needs {oldest} or newer. "
                "Upgrade the server, or give --state another."
            )
            raise SitecombError(message.format(place=self.place, version=version, oldest=_OLDEST))

    def _take(self, site: str, job: str) -> None:
        holder = self._connect()
        try:
            answer = holder.execute("SELECT pg_try_advisory_lock($1)", [lock_key(site, job)])
            if answer.fetchone() != (True,):
                raise busy(site)
        except BaseException:
            holder.close()
            raise
        self._locks[site, job] = holder

    def _renew(self, site: str, job: str) -> None:
        try:
            self._locks[site, job].execute("SELECT 1")
        except psycopg.OperationalError:
            self._locks[site, job].close()
            self._take(site, job)

    def _unreachable(self, error: psycopg.Error) -> SitecombError:
        message = _(
            "Cannot reach the state in {place} ({error}). Check that PostgreSQL is running, "
            "and the address, user and password."
        )
        return SitecombError(message.format(place=self.place, error=self.describe(error)))


def lock_key(site: str, job: str) -> int:
    return hash64(f"sitecomb {site} {job}".encode())


def _parse(address: str) -> dict[str, Any]:
    # With a bare @ or / in it, part of the password would be taken for the host, and shown.
    location = address.partition("://")[2]
    login, at, _rest = location.rpartition("@")
    if not (at and any(mark in login for mark in "@/?")):
        with suppress(psycopg.Error, UnicodeError):
            parameters: dict[str, Any] = conninfo_to_dict(address)
            if re.fullmatch(r"[\d,]*", parameters.get("port", "")):
                return parameters
    raise UsageError(
        _(
            "The state's address cannot be read. Write it as "
            "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and in the password write "
            "@ as %40, / as %2F, ? as %3F and % as %25."
        )
    )
