"""The output folder: a run's files are staged there, then swapped in as one set."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from crawler.disk import writing_output
from crawler.errors import UsageError
from crawler.i18n import _
from crawler.publish.manifest import Manifest
from crawler.publish.staging import Stage
from crawler.publish.swap import adopt, remove_stale, swap_in


@dataclass
class Publication:
    stage: Stage
    is_first: bool
    """The state has no record of any files: the site is new, or its state was lost."""
    leftovers: list[str] = field(default_factory=list)
    """The block adds the names of unrecorded files that are to be saved and removed."""
    saved: list[str] = field(default_factory=list)
    """Once the files are in place, the copies of other people's files that they replaced."""


@contextmanager
def publishing(
    output: Path, state_folder: Path, source: Path | None = None
) -> Iterator[Publication]:
    """Make `output` hold the files that the block stages. The caller holds the state's lock.

    `source` is the URL list that `build` read: it is never removed, and the files are kept apart
    from those of a crawl.
    """
    manifest = Manifest.of(state_folder, output, "build" if source else "crawl")
    is_first = not any(manifest.path.parent.glob("*.json"))
    with Stage(output, manifest.path.with_suffix(".staging")) as stage:
        publication = Publication(stage, is_first)
        yield publication
        files = stage.files.values()
        adopt(publication.leftovers, output, manifest, state_folder / "saved")
        swap_in(files, output, manifest, state_folder / "saved")
        remove_stale(files, output, manifest, source)
    reported, manifest.reported = manifest.reported, dict.fromkeys(manifest.reported, "")
    for file in files:
        file.new = file.name not in reported
        file.changed = file.differs or reported.get(file.name) != file.sha256
        manifest.reported[file.name] = file.sha256
        # A file that only happens to be what sitecomb would write is still someone else's.
        if manifest.owns(file.name, file.sha256):
            manifest.written[file.name] = [file.sha256]
        else:
            manifest.written.pop(file.name, None)
    publication.saved, manifest.saved = manifest.saved, []
    manifest.write()


def check_folders(output: Path, state_folder: Path) -> None:
    """Makes no folder and leaves no file."""
    public = Path(os.path.realpath(output))
    if Path(os.path.realpath(state_folder)).is_relative_to(public):
        message = _(
            "The state folder {state} is inside the output folder {output}, where anyone could "
            "download it. Choose a folder outside with --state."
        )
        raise UsageError(message.format(state=state_folder, output=output))
    nearest = next(path for path in (output, *output.absolute().parents) if os.path.lexists(path))
    with writing_output(output), tempfile.TemporaryFile(dir=nearest, prefix=".sitecomb-"):
        pass
