"""One job a site at a time, from its crawl to its last notice."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from crawler.errors import SitecombError
from crawler.store.location import Location

_FILE = "job.lock"
# Longer than the glance of `is_running`, which must never turn a job away.
_PATIENCE = 0.5


@contextmanager
def site_lock(location: Location) -> Iterator[bool]:
    """Yields False if another job has it."""
    taken = True
    with ExitStack() as held:
        # Where the folder cannot be used, the job goes ahead to fail with its own message.
        with suppress(SitecombError, OSError):
            location.make_folder()
            try:
                held.enter_context(FileLock(location.folder / _FILE, timeout=_PATIENCE))
            except Timeout:
                taken = False
        yield taken


def is_running(location: Location) -> bool:
    try:
        if (location.folder / _FILE).exists():
            with FileLock(location.folder / _FILE, blocking=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False
