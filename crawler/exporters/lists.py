"""The txt files that are not sitemaps: dead links, changed addresses and mobile pairs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from crawler.chunks import chunks
from crawler.exporters.entry import Entry
from crawler.exporters.writer import Export
from crawler.i18n import N_


class ListWriter:
    kinds: ClassVar[Mapping[str, str | None]] = {
        "dead": N_("Pages that are gone; give this to Baidu as dead links (死链提交):"),
        "moved": N_("Pages that moved; give this to Baidu as a site change (网站改版, 新旧URL对):"),
        "mobile": N_("Pages with a mobile twin; give this to Baidu (移动适配, URL适配):"),
    }

    def __init__(self, export: Export) -> None:
        self._export = export

    @staticmethod
    def is_wanted(export: Export) -> bool:
        return True

    def add(self, entries: Sequence[Entry]) -> None:
        """These files are not made of entries."""

    def close(self) -> None:
        sitemap = self._export.sitemap
        self._write("dead-links", "dead", sitemap.dead)
        if self._export.profile.takes_pairs:
            self._write("url-changes", "moved", map(" ".join, sitemap.moved))
            self._write("mobile-pairs", "mobile", map(" ".join, sitemap.twins))

    def _write(self, stem: str, kind: str, lines: Iterable[str]) -> None:
        files = self._export.series(stem, "txt", kind)
        # Each part has to be registered by hand, so only the engine's own limit splits them.
        files.max_urls = self._export.profile.max_urls
        for batch in chunks(lines):
            files.add([line + "\n" for line in batch])
        files.close()
