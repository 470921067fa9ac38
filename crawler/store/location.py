"""Where a site's state lives, and opening and locking it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_state_path

from crawler.errors import BusyError, SitecombError
from crawler.i18n import _
from crawler.store.database import Database
from crawler.store.schema import migrate
from crawler.store.sqlite import SQLite

_FILE = "state.sqlite"


@dataclass(frozen=True)
class Location:
    key: str
    """`Site.key`."""
    folder: Path
    """For what belongs to this machine: the lock, the list of published files, saved files."""
    server: str | None = field(default=None, repr=False)

    def open(self) -> Database:
        """The store, made if it is not there yet."""
        self.make_folder()
        db = SQLite(self.folder / _FILE)
        try:
            migrate(db)
        except BaseException:
            db.close()
            raise
        return db

    def exists(self) -> bool:
        return (self.folder / _FILE).exists()

    def open_existing(self) -> closing[Database]:
        if not self.exists():
            message = _("{site} has not been crawled yet. Run `sitecomb crawl` or check --state.")
            raise SitecombError(message.format(site=self.key))
        return closing(self.open())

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
            message = _("Another run is using the state of {site}. Wait for it to end.")
            raise BusyError(message.format(site=self.key)) from None
        except OSError as error:
            raise self._unusable(error) from error
        try:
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
    return sorted(file.parent.name for file in state_root(state).glob(f"*/{_FILE}"))
