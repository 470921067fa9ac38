"""Putting staged files in place, in a folder that may be a web root full of other people's."""

import hashlib
import logging
import os
import shutil
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from crawler import disk
from crawler.disk import plain_digest, replacing, sync_folder, writing_output, writing_state
from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.publish.manifest import Manifest
from crawler.publish.staging import Staged, remove_if_empty

logger = logging.getLogger(__name__)


def swap_in(
    files: Collection[Staged], output: Path, manifest: Manifest, saved_folder: Path
) -> None:
    changed = [file for file in files if file.differs]
    if not changed:
        return
    for file in changed:
        target = output / file.name
        with writing_output(target):
            digest = plain_digest(target)
        if digest and manifest.owns(file.name, digest):
            manifest.written[file.name] = [digest, file.sha256]
        else:
            manifest.written[file.name] = [file.sha256]
            copy = _save(target, digest, saved_folder)
            if copy and copy not in manifest.saved:
                manifest.saved.append(copy)
        if file.kind == "key" and file.name not in manifest.keys:
            manifest.keys.append(file.name)
    # Written ahead: whichever version of a file a kill leaves, the next run knows it as ours.
    manifest.write()
    # An index may name only parts that are there.
    for indexes in (False, True):
        _rename([file for file in changed if (file.kind == "index") == indexes], output)


def adopt(names: Collection[str], output: Path, manifest: Manifest, saved_folder: Path) -> None:
    """Save these files, and count them as written by an earlier run."""
    for name in names:
        with writing_output(output / name):
            digest = plain_digest(output / name)
        if digest and not manifest.owns(name, digest):
            manifest.saved += filter(None, [_save(output / name, digest, saved_folder)])
            manifest.written[name] = [digest]


def remove_stale(
    files: Collection[Staged], output: Path, manifest: Manifest, source: Path | None
) -> None:
    """Remove what earlier runs wrote and this one did not, unless someone has changed it."""
    kept = {file.name for file in files}
    if not any(file.kind == "key" for file in files):
        kept.update(manifest.keys)
    stale = manifest.written.keys() - kept
    # An index goes before the parts that it names.
    for name in sorted(stale, key=lambda name: ("sitemap-index" not in name, name)):
        path = output / name
        with writing_output(path):
            if manifest.owns(name, plain_digest(path)):
                if source and source.exists() and path.samefile(source):
                    continue
                disk.remove(path)
                logger.debug("Removed %s", path)
                sync_folder(path.parent)
        remove_if_empty(output, PurePosixPath(name).parent)
        del manifest.written[name]
    manifest.keys = [name for name in manifest.keys if name in manifest.written]


def _rename(files: list[Staged], output: Path) -> None:
    for file in files:
        with writing_output(output / file.name):
            disk.replace(file.temporary, output / file.name)
        logger.debug("Wrote %s: %d URLs, %d bytes", output / file.name, file.urls, file.size)
    for folder in {file.temporary.parent for file in files}:
        with writing_output(folder):
            sync_folder(folder)


def _save(target: Path, digest: str | None, saved_folder: Path) -> str | None:
    """Keep whatever is at `target`. The copy's place follows from its content, so none is lost."""
    if digest:
        copy = saved_folder / digest[:16] / target.name
        with writing_state(saved_folder):
            if not copy.exists():
                with target.open("rb") as original, replacing(copy) as file:
                    shutil.copyfileobj(original, file)
    elif target.is_symlink():
        # The link is what gets replaced. Writing through it could reach any file on the machine.
        destination = target.parent.resolve() / target.readlink()
        copy = (
            saved_folder / hashlib.sha256(os.fsencode(destination)).hexdigest()[:16] / target.name
        )
        with writing_state(saved_folder):
            if not copy.is_symlink():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.symlink_to(destination)
    elif target.exists():
        message = _("{path} is in the way and is not a file. Move it, or choose another --output.")
        raise SitecombError(message.format(path=target))
    else:
        return None
    return str(copy.absolute())
