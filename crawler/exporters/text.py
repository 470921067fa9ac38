"""The txt parts: one URL a line."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from crawler.exporters.entry import Entry
from crawler.exporters.urlset import UrlsetWriter
from crawler.exporters.writer import Export


class TextWriter:
    kinds: ClassVar[Mapping[str, str | None]] = {"part": UrlsetWriter.kinds["part"]}

    def __init__(self, export: Export) -> None:
        self._parts = export.series("sitemap", "txt", "part")

    @staticmethod
    def is_wanted(export: Export) -> bool:
        return export.options.format != "xml"

    def add(self, entries: Sequence[Entry]) -> None:
        self._parts.add([entry[0] + "\n" for entry in entries])

    def close(self) -> None:
        self._parts.close()
