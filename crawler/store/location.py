"""Where a site's state lives, and opening and locking it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from crawler.errors import BusyError, SitecombError, missing_extra
from crawler.i18n import _
from crawler.store import plan
from crawler.store.database import Database, busy
from crawler.store.schema import MIGRATIONS, migrate
from crawler.store.sqlite import SQLite
from crawler.urls.site import site_name

if TYPE_CHECKING:
    from crawler.store.server import Server

SERVICE_FOLDER = Path("/var/lib/sitecomb")
"""What systemd's `StateDirectory=sitecomb` makes, for a user who cannot write at home."""

WRITING_JOBS = ("run", "push", "logs")

_FILE = "state.sqlite"
_UPGRADE_TRIES = 30
_UPGRADE_PAUSE = 0.1


@dataclass(frozen=True)
class Location:
    key: str
    """`Site.key`."""
    folder: Path
    """For what belongs to this machine: the lock, the list of published files, saved files."""
    server: str | None = field(default=None, repr=False)
    typed_name: str | None = field(default=None, compare=False)
    """`site_name` of what the user typed, where the key came from that."""
    _held: set[str] = field(default_factory=set, init=False, repr=False, compare=False)

    @property
    def name(self) -> str:
        """For messages."""
        return self.typed_name or self.key

    @property
    def file(self) -> Path:
        return self.folder / _FILE

    def open(self) -> Database:
        """The store, made if it is not there yet."""
        db = self.connect()
        try:
            if _is_old(db):
                self._upgrade(db)
            migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def _upgrade(self, db: Database) -> None:
        """Migrate under the writers' locks, since an earlier release may be using its tables."""
        # Whoever has one of them may instead be this release, about to do the same.
        for _try in range(_UPGRADE_TRIES):
            with suppress(BusyError), self._file_lock("upgrade", wait=True), ExitStack() as held:
                if _is_old(db):
                    for job in set(WRITING_JOBS) - self._held:
                        self._take(job, held)
                    migrate(db)
                return
            time.sleep(_UPGRADE_PAUSE)
        message = _(
            "The state of {site} must be upgraded, but an earlier sitecomb is still crawling or "
            "pushing with it. Wait for that to end, or stop it, and try again."
        )
        raise BusyError(message.format(site=self.name))

    def connect(self) -> Database:
        """The database as it is, perhaps without tables."""
        if self._server:
            from crawler.store.postgres import Postgres

            return Postgres(self._server, self.key)
        self.make_folder()
        return SQLite(self.file)

    @cached_property
    def _server(self) -> "Server | None":
        return _server_at(self.server) if self.server else None

    def exists(self) -> bool:
        if not self.server:
            return self.file.exists()
        with closing(self.connect()) as db:
            return db.schema_version() > 0

    def open_existing(self) -> closing[Database]:
        if not self.exists():
            message = _("{site} has not been crawled yet. Run `sitecomb crawl` or check --state.")
            if meant := self._relative():
                message = _(
                    "{site} has not been crawled as a site of its own; did you mean {nearest}? "
                    "If not, run `sitecomb crawl` or check --state."
                )
            raise SitecombError(message.format(site=self.name, nearest=meant))
        return closing(self.open())

    def _relative(self) -> str | None:
        """A stored site that this one is a subdomain of, or that is one of its folders."""
        for key in stored_keys(self.server or str(self.folder.parent)):
            if self.key.endswith(f".{key}") or key.startswith(f"{self.key}_"):
                return Location(key, self.folder.with_name(key), self.server)._crawled_name()
        return None

    def _crawled_name(self) -> str:
        with suppress(SitecombError), closing(self.open()) as db:
            if crawled := plan.load(db):
                return site_name(crawled.origin + crawled.folder)
        return self.name

    def make_folder(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from error

    @contextmanager
    def lock(self, job: str = "run") -> Iterator[None]:
        """Keep others from doing `job` for this site. A killed process loses its lock."""
        with ExitStack() as held:
            # An upgrade borrows this lock, and is worth waiting for.
            with self._file_lock("upgrade", wait=True):
                self._take(job, held)
            yield

    def _take(self, job: str, held: ExitStack) -> None:
        held.enter_context(self._file_lock(job))
        if self._server:
            try:
                held.enter_context(self._server.lock(self.key, job))
            except BusyError:
                raise busy(self.name) from None
        self._held.add(job)
        held.callback(self._held.discard, job)

    @contextmanager
    def _file_lock(self, name: str, wait: bool = False) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.make_folder()
        lock = FileLock(self.folder / f"{name}.lock", blocking=wait)
        try:
            lock.acquire()
        except Timeout:
            raise busy(self.name) from None
        except OSError as error:
            raise self._unusable(error) from error
        try:
            yield
        finally:
            lock.release()

    def _unusable(self, error: OSError) -> SitecombError:
        message = _("Cannot keep state in {folder} ({error}). Choose another folder with --state.")
        if self.server:
            message = _(
                "Cannot write to {folder} ({error}). Beside PostgreSQL, sitecomb needs a folder "
                "for its locks and its list of published files. Create {service} and make this "
                "user its owner, or set XDG_STATE_HOME."
            )
        return SitecombError(
            message.format(folder=self.folder, error=error.strerror, service=SERVICE_FOLDER)
        )


def _is_old(db: Database) -> bool:
    return 0 < db.schema_version() < len(MIGRATIONS)


def state_root(state: str | None) -> Path:
    """The folder that holds a folder for each site."""
    if state is not None and "://" not in state:
        return Path(state).expanduser()
    personal = user_state_path("sitecomb")
    # The folder must exist already: a home that becomes writable must not draw the state away.
    if os.environ.get("XDG_STATE_HOME") or os.access(personal, os.W_OK):
        return personal
    return SERVICE_FOLDER if _is_ours(SERVICE_FOLDER) else personal


def _is_ours(folder: Path) -> bool:
    return sys.platform != "win32" and folder.is_dir() and folder.stat().st_uid == os.geteuid()


def locate(state: str | None, key: str, name: str | None = None) -> Location:
    """`state` is the option as the user gave it."""
    server = state if state and "://" in state else None
    return Location(key, state_root(state) / key, server, name)


def stored_keys(state: str | None) -> list[str]:
    if state and "://" in state:
        server = _server_at(state)
        from crawler.store.postgres import sites_on

        return sorted(sites_on(server))
    return sorted(file.parent.name for file in state_root(state).glob(f"*/{_FILE}"))


def _server_at(address: str) -> "Server":
    try:
        from crawler.store.server import Server
    except ImportError:
        raise missing_extra("postgres") from None
    return Server(address)
