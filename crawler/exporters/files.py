"""A run's files, for every host and engine: exported, published, and described for the summary."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING

from crawler.exporters.entry import Sitemap
from crawler.exporters.export import KINDS, write_all
from crawler.exporters.markup import is_ours
from crawler.exporters.profiles import PROFILES
from crawler.exporters.series import OpenSink
from crawler.exporters.writer import Export
from crawler.publish.folder import publishing
from crawler.publish.staging import Stage, Staged
from crawler.summary import PublishedFile

if TYPE_CHECKING:
    from crawler.config.options import FileOptions

_FURTHER_PART = re.compile(r"sitemap-(\d+|index)\.xml")


@dataclass
class Published:
    files: list[PublishedFile]
    saved: list[str]
    txt_would_fit: bool


def write_files(
    sitemaps: Iterable[Sitemap],
    options: "FileOptions",
    output: Path,
    state_folder: Path,
    *,
    extra_files: Mapping[str, bytes] = {},
    source: Path | None = None,
) -> Published:
    """`extra_files` are key files, by name; each host gets them. See also `publishing`."""
    exports: dict[str, Export] = {}
    first_profile, txt_would_fit = options.profiles[0], False
    with publishing(output, state_folder, source) as publication:
        stage = publication.stage
        for sitemap in sitemaps:
            export = exports[sitemap.subfolder] = Export(
                sitemap, PROFILES[sitemap.profile], options, _opener(stage, sitemap.subfolder)
            )
            txt_would_fit |= write_all(export) and sitemap.profile == first_profile
            if publication.is_first:
                publication.leftovers += _surplus_parts(output, sitemap, stage)
        # A key speaks only for the host that serves it.
        hosts = {name for name, each in exports.items() if each.profile.name == first_profile}
        folders = {""} | hosts & {dirname(name) for name in stage.files}
        for folder, (name, content) in product(sorted(folders), extra_files.items()):
            key = stage.open(join(folder, name), "key")
            key.write(content)
            key.finish(0)
    files = [
        _describe(file, exports.get(dirname(file.name)), first_profile, output)
        for file in _in_reading_order(stage.files.values(), list(exports))
    ]
    return Published(files, publication.saved, txt_would_fit)


def _opener(stage: Stage, subfolder: str) -> OpenSink:
    return lambda name, kind: stage.open(join(subfolder, name), kind)


def _surplus_parts(output: Path, sitemap: Sitemap, stage: Stage) -> Iterator[str]:
    """This site's parts with our mark that the new sitemap.xml does without. They are stale."""
    if join(sitemap.subfolder, "sitemap.xml") not in stage.files:
        return
    own = [f"<loc>{root}".encode() for root in (sitemap.origin + "/", sitemap.public_url)]
    for path in (output / sitemap.subfolder).glob("sitemap-*.xml"):
        name = join(sitemap.subfolder, path.name)
        if _FURTHER_PART.fullmatch(path.name) and name not in stage.files and path.is_file():
            with suppress(OSError), path.open("rb") as file:
                if is_ours(head := file.read(1000)) and any(loc in head for loc in own):
                    yield name


def _in_reading_order(files: Iterable[Staged], subfolders: list[str]) -> list[Staged]:
    rank = {subfolder: number for number, subfolder in enumerate(subfolders)}
    kinds = [*KINDS, "key"]
    return sorted(
        files,
        key=lambda file: (
            rank.get(dirname(file.name), 0),
            kinds.index(file.kind),
            file.name.endswith(".txt"),
        ),
    )


def _describe(file: Staged, export: Export | None, profile: str, output: Path) -> PublishedFile:
    """A key has no `export` where only other hosts have pages to list."""
    name = basename(file.name)
    return PublishedFile(
        path=str(output / file.name),
        url=export.sitemap.public_url + name if export else name,
        profile=export.profile.name if export else profile,
        host=export.sitemap.origin.partition("://")[2] if export else "",
        kind=file.kind,
        urls=file.urls,
        size=file.size,
        sha256=file.sha256,
        new=file.new,
        changed=file.changed,
        first_url=export.first_urls.get(name, "") if export else "",
    )
