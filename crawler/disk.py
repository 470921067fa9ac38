"""File operations that survive a kill or a power cut, and the errors that they end in."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crawler.errors import SitecombError
from crawler.i18n import _

_TRIES_WHILE_OPEN = 300 if os.name == "nt" else 0
_PAUSE_WHILE_OPEN = 0.1


@contextmanager
def writing_output(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _(
            "Cannot write {path} ({error}). Check its permissions and the free space, or choose "
            "another folder with --output."
        )
        raise SitecombError(message.format(path=path, error=error.strerror)) from error


@contextmanager
def writing_state(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Cannot keep state in {folder} ({error}). Choose another folder with --state.")
        raise SitecombError(message.format(folder=folder, error=error.strerror)) from error


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def plain_digest(path: Path) -> str | None:
    """The sha256 of a regular file. None for a link, which sitecomb never writes, or no file."""
    return sha256_of(path) if path.is_file() and not path.is_symlink() else None


def sync_file(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make its renames last. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    _when_closed(lambda: source.replace(target))


def remove(path: Path) -> None:
    _when_closed(lambda: path.unlink(missing_ok=True))


def _when_closed(change: Callable[[], object]) -> None:
    """Windows refuses to change a file while a web server or a virus scanner has it open."""
    for _try in range(_TRIES_WHILE_OPEN):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_PAUSE_WHILE_OPEN)
    change()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. It may have only one writer at a time."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    temporary = path.with_name(path.name + ".tmp")
    try:
        with temporary.open("wb") as file:
            yield file
            sync_file(file)
        replace(temporary, path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    sync_folder(path.parent)


def make_public_folder(folder: Path) -> None:
    # With a chmod afterwards, a kill could leave a folder that the web server cannot enter.
    umask = os.umask(0o022)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    finally:
        os.umask(umask)
