"""Expected failures. Each message gives the cause and the remedy; each class has its exit code."""

from enum import IntEnum

from crawler.i18n import _


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    HELD = 3
    BUSY = 4
    INTERRUPTED = 130


class SitecombError(Exception):
    """The job cannot be done: site unreachable, nothing to list, cannot store or write."""

    exit_code = Exit.FAILED


class UsageError(SitecombError):
    """A wrong option or configuration."""

    exit_code = Exit.USAGE


class BusyError(SitecombError):
    """Another run is using this site's state."""

    exit_code = Exit.BUSY


def missing_extra(name: str) -> UsageError:
    message = _(
        "This needs sitecomb's {name} extra. In sitecomb's source folder, run "
        "pip install '.[{name}]'; or, with the address of its repository, "
        "pip install 'sitecomb[{name}] @ git+URL'. If uv installed sitecomb, use "
        "uv tool install in place of pip install, and name your other extras too."
    )
    return UsageError(message.format(name=name))
