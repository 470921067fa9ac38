"""Which files were written, and which of their addresses each engine must be given."""

from collections.abc import Iterator
from os.path import commonpath
from pathlib import Path

from crawler.i18n import _, ngettext
from crawler.summary import PublishedFile, Summary


def file_lines(summary: Summary) -> list[str]:
    files = [file for file in summary.files if file.kind != "key"]
    if not files:
        return []
    folder = commonpath([Path(file.path).absolute().parent for file in files])
    place = (
        _("The files are in {folder}; serve them at the addresses below.")
        if any(file.changed for file in files)
        else _("The files in {folder} are unchanged.")
    )
    saved = _("A file that sitecomb had not written was replaced. A copy is kept at {path}")
    return [
        place.format(folder=folder),
        *(saved.format(path=path) for path in summary.saved),
        *_for_baidu([file for file in files if file.profile == "baidu"], summary.txt_would_fit),
        *_for_google([file for file in files if file.profile == "google"]),
        *_section(
            _("Pages that are gone; register this under dead links (死链提交) at Baidu:"),
            [file for file in files if file.kind == "dead" and file.profile == "baidu"],
        ),
        *_section(
            _("Pages that are gone:"),
            [file for file in files if file.kind == "dead" and file.profile != "baidu"],
        ),
    ]


def _for_baidu(files: list[PublishedFile], txt_would_fit: bool) -> Iterator[str]:
    parts = [file for file in files if file.kind == "part"]
    xml = [file for file in parts if not file.path.endswith(".txt")]
    txt = [file for file in parts if file.path.endswith(".txt")]
    yield from _section(_("Paste into Baidu (ziyuan.baidu.com, 普通收录, sitemap):"), xml or txt)
    yield from _section(
        _("And these, which hold the URLs that are too long for Baidu's XML:"),
        [file for file in files if file.kind == "long"],
    )
    if xml:
        yield from _section(_("Or, in their place, the same URLs as text:"), txt)
    if txt_would_fit:
        yield _(
            "Baidu lets many sites register only one file. One txt file holds all these URLs, "
            "so txt is recommended: --format txt."
        )
    for index in (file for file in files if file.kind == "index"):
        yield _("Never give Baidu the index. For other engines, add this line to robots.txt:")
        yield f"  Sitemap: {index.url}"


def _for_google(files: list[PublishedFile]) -> Iterator[str]:
    indexed = {file.host for file in files if file.kind == "index"}
    as_xml = {file.host for file in files if file.kind == "part" and ".xml" in file.path[-7:]}
    entry_points = [
        file
        for file in files
        if file.kind in ("index", "news", "long")
        or (
            file.kind == "part"
            and file.host not in (as_xml if file.path.endswith(".txt") else indexed)
        )
    ]
    if entry_points:
        yield _("Submit to Google and Bing, or add to robots.txt as it stands:")
        yield from (f"  Sitemap: {file.url}" for file in entry_points)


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
