"""Where a site's state lives, and opening and locking it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from crawler.errors import SitecombError, missing_extra
from crawler.i18n import _
from crawler.store.database import Database, busy
from crawler.store.schema import migrate
from crawler.store.sqlite import SQLite

if TYPE_CHECKING:
    from crawler.store.server import Server

_FILE = "state.sqlite"


@dataclass(frozen=True)
class Location:
    key: str
    """`Site.key`."""
    folder: Path
    """For what belongs to this machine: the lock, the list of published files, saved files."""
    server: str | None = field(default=None, repr=False)

    @property
    def file(self) -> Path:
        return self.folder / _FILE

    def open(self) -> Database:
        """The store, made if it is not there yet."""
        db = self.connect()
        try:
            migrate(db)
        except BaseException:
            db.close()
            raise
        return db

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
            raise SitecombError(message.format(site=self.key, nearest=meant))
        return closing(self.open())

    def _relative(self) -> str | None:
        """A stored site that this one is a subdomain of, or that is one of its folders."""
        for key in stored_keys(self.server or str(self.folder.parent)):
            if self.key.endswith(f".{key}") or key.startswith(f"{self.key}_"):
                return key
        return None

    def make_folder(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from error

    @contextmanager
    def lock(self, job: str = "run") -> Iterator[None]:
        """Keep others from doing `job` for this site. A killed process loses its lock."""
        from filelock import FileLock, Timeout

        self.make_folder()
        lock = FileLock(self.folder / f"{job}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise busy(self.key) from None
        except OSError as error:
            raise self._unusable(error) from error
        try:
            with self._server.lock(self.key, job) if self._server else nullcontext():
                yield
        finally:
            lock.release()

    def _unusable(self, error: OSError) -> SitecombError:
        message = _("Cannot keep state in {folder} ({error}). Choose another folder with --state.")
        return SitecombError(message.format(folder=self.folder, error=error.strerror))


def state_root(state: str | None) -> Path:
    """The folder that holds a folder for each site."""
    if state is None or "://" in state:
        return user_state_path("sitecomb")
    return Path(state).expanduser()


def locate(state: str | None, key: str) -> Location:
    """`state` is the option as the user gave it."""
    return Location(key, state_root(state) / key, state if state and "://" in state else None)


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
