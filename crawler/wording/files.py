"""Which files were written, and which of their addresses each engine must be given."""

from collections.abc import Iterator
from dataclasses import replace
from os.path import commonpath
from pathlib import Path

from crawler.exporters.export import KINDS
from crawler.i18n import _, ngettext
from crawler.summary import PublishedFile, Summary


def file_lines(summary: Summary) -> list[str]:
    files = [file for file in summary.files if file.kind != "key"]
    if not files:
        return []
    folder = commonpath([Path(file.path).absolute().parent for file in files])
    place = (
        _("The files are in {folder}; serve them at the addresses below.")
        if summary.removed or any(file.changed for file in files)
        else _("The files in {folder} are unchanged.")
    )
    saved = _("A file that sitecomb had not written was replaced. A copy is kept at {path}")
    return [
        place.format(folder=folder),
        *(saved.format(path=path) for path in summary.saved),
        *_for_baidu(summary),
        *_for_google(summary),
    ]


def files_to_register(summary: Summary) -> list[PublishedFile]:
    """The files whose address an engine must be given. Baidu reads no index."""
    indexed = {(file.profile, file.host) for file in summary.files if file.kind == "index"}
    as_xml = {(file.profile, file.host) for file in summary.files if _is_part(file, txt=False)}

    def is_needed(file: PublishedFile) -> bool:
        if _is_part(file, txt=True):
            return (file.profile, file.host) not in as_xml
        if file.profile == "baidu":
            return bool(KINDS.get(file.kind))
        if file.kind == "part":
            return (file.profile, file.host) not in indexed
        return file.kind in ("index", "news", "long")

    return list(filter(is_needed, summary.files))


def _is_part(file: PublishedFile, txt: bool) -> bool:
    return file.kind == "part" and file.path.endswith(".txt") == txt


def _for_baidu(summary: Summary) -> Iterator[str]:
    needed = [file for file in files_to_register(summary) if file.profile == "baidu"]
    others = [file for file in summary.files if file.profile == "baidu" and file not in needed]
    for kind, title in KINDS.items():
        if title:
            yield from _section(_(title), [file for file in needed if file.kind == kind])
    yield from _section(
        _("The same URLs as text, which Baidu takes in place of the XML:"),
        [replace(file, new=False) for file in others if file.kind == "part"],
    )
    if summary.txt_would_fit and needed:
        yield _(
            "Baidu lets many sites register only one file. One txt file holds all these URLs, "
            "so txt is recommended: --format txt."
        )
    if indexes := [file for file in others if file.kind == "index"]:
        yield _("Never give Baidu the index. For other engines, add it to robots.txt:")
        yield from (f"  Sitemap: {file.url}" for file in indexes)


def _for_google(summary: Summary) -> Iterator[str]:
    if needed := [file for file in files_to_register(summary) if file.profile == "google"]:
        yield _("Submit to Google and Bing, or add to robots.txt as it stands:")
        yield from (f"  Sitemap: {file.url}" for file in needed)
    yield from _section(
        _("Pages that are gone:"),
        [
            replace(file, new=False)
            for file in summary.files
            if file.kind == "dead" and file.profile == "google"
        ],
    )


def _section(title: str, files: list[PublishedFile]) -> Iterator[str]:
    if files:
        yield title
    for file in files:
        size = (
            ngettext(
                "{count:,} URL; new, register it", "{count:,} URLs; new, register it", file.urls
            )
            if file.new
            else ngettext("{count:,} URL", "{count:,} URLs", file.urls)
        )
        yield f"  {file.url}  ({size.format(count=file.urls)})"
