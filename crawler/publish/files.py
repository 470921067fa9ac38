"""Publishing: export every sitemap to a stage, then swap the whole set in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from posixpath import basename, dirname, join

from crawler.config.options import FileOptions
from crawler.exporters.entry import Entry
from crawler.exporters.export import Exporter
from crawler.exporters.profiles import PROFILES
from crawler.exporters.series import OpenSink
from crawler.publish.locations import check_folders, check_options, place
from crawler.publish.manifest import Manifest, written_digests
from crawler.publish.staging import Stage, Staged
from crawler.publish.swap import remove_stale, swap_in
from crawler.summary import PublishedFile

__all__ = [
    "Published",
    "Sitemap",
    "check_folders",
    "check_options",
    "place",
    "publish",
    "written_digests",
]

_KINDS = ("part", "long", "index", "news", "dead", "key")


@dataclass
class Sitemap:
    """One profile's view of one host. `entries` and then `dead` are each read once."""

    profile: str
    origin: str
    subfolder: str
    public_url: str
    """Where `subfolder` is served, with its final slash."""
    entries: Iterable[Entry]
    dead: Iterable[str] = ()


@dataclass
class Published:
    files: list[PublishedFile]
    saved: list[str]
    txt_would_fit: bool


def publish(
    sitemaps: Iterable[Sitemap],
    options: FileOptions,
    output: Path,
    state_folder: Path,
    *,
    mobile: bool = False,
    news: str | None = None,
    extensions: bool = False,
    extra_files: Mapping[str, bytes] = {},
    source: Path | None = None,
) -> Published:
    """Make `output` hold these sitemaps. The caller holds the lock of `state_folder`.

    `extra_files` are key files, by name; each host gets them. `source` is the URL list that
    `build` read: it is never removed, and the files are kept apart from those of a crawl.
    """
    manifest = Manifest.of(state_folder, output, "build" if source else "crawl")
    places: dict[str, Sitemap] = {}
    txt_would_fit = False
    with Stage(output, manifest.path.with_suffix(".staging")) as stage:
        for sitemap in sitemaps:
            places[sitemap.subfolder] = sitemap
            exporter = Exporter(
                PROFILES[sitemap.profile],
                _opener(stage, sitemap.subfolder),
                sitemap.public_url,
                options.format,
                options.max_urls_per_file,
                gzip=options.gzip,
                mobile=mobile,
                extensions=extensions,
                news=news,
            )
            fits = exporter.write_sitemaps(sitemap.entries)
            txt_would_fit |= fits and sitemap.profile == options.profiles[0]
            exporter.write_dead_links(sitemap.dead)
            for name, url in exporter.first_urls.items():
                stage.files[join(sitemap.subfolder, name)].first_url = url
        # A key speaks only for the host that serves it.
        hosts = {name for name, each in places.items() if each.profile == options.profiles[0]}
        folders = {""} | hosts & {dirname(name) for name in stage.files}
        for folder, (name, content) in product(sorted(folders), extra_files.items()):
            key = stage.open(join(folder, name), "key")
            key.write(content)
            key.finish(0)
        staged = _in_reading_order(stage.files.values(), list(places))
        files = [_describe(file, places, options, output, manifest) for file in staged]
        swap_in(staged, output, manifest, state_folder / "saved")
        remove_stale(staged, output, manifest, source)
    return Published(files, _conclude(manifest, staged), txt_would_fit)


def _opener(stage: Stage, subfolder: str) -> OpenSink:
    return lambda name, kind: stage.open(join(subfolder, name), kind)


def _in_reading_order(files: Iterable[Staged], subfolders: list[str]) -> list[Staged]:
    rank = {subfolder: number for number, subfolder in enumerate(subfolders)}
    return sorted(
        files,
        key=lambda file: (
            rank.get(dirname(file.name), 0),
            _KINDS.index(file.kind),
            file.name.endswith(".txt"),
        ),
    )


def _describe(
    file: Staged, places: dict[str, Sitemap], options: FileOptions, output: Path, manifest: Manifest
) -> PublishedFile:
    if sitemap := places.get(dirname(file.name)):
        profile, origin, root = sitemap.profile, sitemap.origin, sitemap.public_url
    else:
        # A key beside no sitemap, where only other hosts have pages to list.
        profile, origin, root = options.profiles[0], "", ""
    return PublishedFile(
        path=str(output / file.name),
        url=root + basename(file.name),
        profile=profile,
        host=origin.partition("://")[2],
        kind=file.kind,
        urls=file.urls,
        size=file.size,
        sha256=file.sha256,
        new=file.name not in manifest.reported,
        changed=file.differs or manifest.reported.get(file.name) != file.sha256,
        first_url=file.first_url,
    )


def _conclude(manifest: Manifest, files: list[Staged]) -> list[str]:
    """Record a finished run, and hand over the saved files for it to report."""
    manifest.reported = dict.fromkeys(manifest.reported, "")
    for file in files:
        manifest.reported[file.name] = file.sha256
        # A file that only happens to be what sitecomb would write is still someone else's.
        if manifest.owns(file.name, file.sha256):
            manifest.written[file.name] = [file.sha256]
        else:
            manifest.written.pop(file.name, None)
    saved, manifest.saved = manifest.saved, []
    manifest.write()
    return saved
