"""New files, written in full under hidden names beside the files that they will replace."""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Self

from crawler.disk import (
    make_public_folder,
    plain_digest,
    sync_file,
    writing_output,
    writing_state,
)
from crawler.errors import SitecombError
from crawler.i18n import _

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
"""Makes zlib write a gzip header, which holds no time and no name."""


@dataclass
class Staged:
    name: str
    """Relative to the output folder."""
    kind: str
    temporary: Path
    urls: int = 0
    size: int = 0
    sha256: str = ""
    differs: bool = True
    """From the file that is there now. If not, nothing waits under the temporary name."""
    new: bool = False
    """No finished run has published a file of this name."""
    changed: bool = False
    """Since the last finished run."""


class _StagedSink:
    def __init__(self, staged: Staged, target: Path, done: Callable[["_StagedSink"], None]) -> None:
        self._staged, self._target, self._done = staged, target, done
        self._hash = hashlib.sha256()
        self._gzip = zlib.compressobj(wbits=_GZIP_WINDOW) if target.suffix == ".gz" else None
        self.file = staged.temporary.open("xb")

    def write(self, data: bytes) -> None:
        self._put(self._gzip.compress(data) if self._gzip else data)

    def finish(self, urls: int) -> None:
        if self._gzip:
            self._put(self._gzip.flush())
        staged = self._staged
        staged.urls, staged.sha256 = urls, self._hash.hexdigest()
        with writing_output(self._target):
            staged.differs = plain_digest(self._target) != staged.sha256
            with self.file:
                if staged.differs:
                    staged.temporary.chmod(0o644)
                    sync_file(self.file)
            if not staged.differs:
                staged.temporary.unlink()
        self._done(self)

    def _put(self, data: bytes) -> None:
        self._hash.update(data)
        self._staged.size += len(data)
        with writing_output(self._target):
            self.file.write(data)


class Stage:
    """Leaving it removes what was not swapped in; entering it, what a killed run left.

    The journal names each folder before anything is put there, so no web root is ever searched.
    """

    def __init__(self, output: Path, journal: Path) -> None:
        self.files: dict[str, Staged] = {}
        self._output, self._journal = output, journal
        self._folders: set[PurePosixPath] = set()
        self._writers: set[_StagedSink] = set()
        # Another site may be staging in the same folder, under a prefix of its own.
        owner = hashlib.sha256(os.fsencode(os.path.realpath(journal))).hexdigest()[:12]
        self._prefix = f".sitecomb-{owner}-"

    def __enter__(self) -> Self:
        self._sweep()
        return self

    def __exit__(self, *_error: object) -> None:
        for writer in self._writers:
            # Closing flushes, which a full disk refuses again.
            with suppress(OSError):
                writer.file.close()
        # This must not hide the first error, and the journal stays for the next run.
        with suppress(SitecombError):
            self._sweep()

    def open(self, name: str, kind: str) -> _StagedSink:
        target = self._output / name
        if name in self.files:
            message = _("Two hosts would both write {path}. Give each its own run and --output.")
            raise SitecombError(message.format(path=target))
        self._enter_folder(PurePosixPath(name).parent)
        temporary = target.with_name(f"{self._prefix}{len(self.files)}.tmp")
        self.files[name] = Staged(name, kind, temporary)
        with writing_output(target):
            writer = _StagedSink(self.files[name], target, self._writers.remove)
        self._writers.add(writer)
        return writer

    def _enter_folder(self, folder: PurePosixPath) -> None:
        if folder in self._folders:
            return
        with writing_state(self._journal.parent):
            self._journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._journal.open("a", encoding="utf-8") as journal:
                journal.write(f"{folder}\n")
        with writing_output(self._output / folder):
            make_public_folder(self._output / folder)
        self._folders.add(folder)

    def _sweep(self) -> None:
        with writing_state(self._journal.parent):
            if not self._journal.exists():
                return
            # A last line with no end was cut short, and nothing was put in its folder.
            folders = self._journal.read_text(encoding="utf-8").split("\n")[:-1]
        for folder in folders:
            with writing_output(self._output / folder):
                # Unlike Path.is_dir, this takes a name that could never be made.
                if os.path.isdir(self._output / folder):  # noqa: PTH112
                    for temporary in (self._output / folder).glob(f"{self._prefix}*.tmp"):
                        temporary.unlink()
            remove_if_empty(self._output, PurePosixPath(folder))
        with writing_state(self._journal.parent):
            self._journal.unlink()


def remove_if_empty(output: Path, subfolder: PurePosixPath) -> None:
    """Also its parents, but never the output folder itself."""
    with suppress(OSError):
        for folder in [subfolder, *subfolder.parents][:-1]:
            (output / folder).rmdir()
