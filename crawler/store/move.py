"""Copying a site's whole state to another place: all of it, verified, or none."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from crawler.chunks import chunks
from crawler.errors import SitecombError
from crawler.hashing import hash64
from crawler.i18n import _
from crawler.store.database import Database, Row, storable
from crawler.store.location import WRITING_JOBS, Location
from crawler.store.schema import migrate


def move(source: Location, target: Location) -> int:
    """Return the number of rows. The source stays as it is, and nothing is overwritten."""
    with ExitStack() as held:
        old = held.enter_context(source.open_existing())
        for job in WRITING_JOBS:
            held.enter_context(source.lock(job))
        new = held.enter_context(closing(target.connect()))
        # A run that starts there meanwhile waits for this transaction, and finds the state whole.
        with new.transaction():
            if new.schema_version():
                message = _(
                    "{place} already holds state of {site}, which is never overwritten. "
                    "If you do not need that, remove it and move again."
                )
                raise SitecombError(message.format(place=new.place, site=source.key))
            migrate(new)
            rows = sum(_copy_table(old, new, table) for table in new.tables())
            new.continue_ids()
            _copy_files(source, target)
    return rows


def _copy_table(old: Database, new: Database, table: str) -> int:
    query, sent = f"SELECT * FROM {table}", (0, 0)
    for chunk in chunks(map(_as_stored, old.stream(query))):
        new.execute_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(chunk[0]))})", chunk)
        sent = _checksum(chunk, *sent)
    if _checksum(new.stream(query)) != sent:
        message = _("The table {table} did not arrive as it was sent, so nothing was moved.")
        raise SitecombError(message.format(table=table))
    return sent[0]


def _as_stored(row: Row) -> Row:
    return tuple(storable(value) if isinstance(value, str) else value for value in row)


def _checksum(rows: Iterable[Row], count: int = 0, total: int = 0) -> tuple[int, int]:
    """It does not depend on the order."""
    for row in rows:
        count, total = count + 1, total + hash64(ascii(row).encode())
    return count, total


def _copy_files(source: Location, target: Location) -> None:
    """What belongs to this machine, such as the list of the files that sitecomb has published."""
    pairs = [(file, target.folder / file.relative_to(source.folder)) for file in _files(source)]
    for file, copy in pairs:
        if copy.exists() and copy.read_bytes() != file.read_bytes():
            message = _("{file} is in the way, so nothing was moved. Move it elsewhere first.")
            raise SitecombError(message.format(file=copy))
    target.make_folder()
    for file, copy in pairs:
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft = copy.with_name(copy.name + ".moving")
            shutil.copy2(file, draft)
            draft.replace(copy)


def _files(location: Location) -> Iterator[Path]:
    left = {*location.folder.glob("*.lock"), *location.folder.glob(location.file.name + "*")}
    return (file for file in location.folder.rglob("*") if file.is_file() and file not in left)
