"""One job a site at a time, from its crawl to its last notice."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from crawler.errors import SitecombError
from crawler.store.location import Location

_FILE = "job.lock"
_FULL_RUN_FILE = "full.lock"
# Longer than the glance of `is_running`, which must never turn a job away.
_PATIENCE = 0.5


@contextmanager
def site_lock(location: Location, wait_while: Callable[[], bool] | None = None) -> Iterator[bool]:
    """Yields False if another job has it.

    A full run gives `wait_while`, and waits for any job but another full run. Otherwise a quick run
    that cron had started a moment before would cost the site its night.
    """
    taken = True
    with ExitStack() as held:
        # Where the folder cannot be used, the job goes ahead to fail with its own message.
        with suppress(SitecombError, OSError):
            location.make_folder()
            try:
                lock = FileLock(location.folder / _FILE, timeout=_PATIENCE)
                if wait_while:
                    held.enter_context(FileLock(location.folder / _FULL_RUN_FILE, blocking=False))
                    while not lock.is_locked and wait_while():
                        with suppress(Timeout):
                            held.enter_context(lock)
                if not lock.is_locked:
                    held.enter_context(lock)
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
