"""What an output format implements, and what it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from crawler.exporters.entry import Entry, Sitemap
from crawler.exporters.profiles import Profile
from crawler.exporters.series import OpenSink, Series

if TYPE_CHECKING:
    from crawler.config.options import FileOptions


@dataclass
class Export:
    """The writing of one host's files for one engine."""

    sitemap: Sitemap
    profile: Profile
    options: "FileOptions"
    open_sink: OpenSink
    first_urls: dict[str, str] = field(default_factory=dict)
    """Of each file written so far, by its name."""
    xml_needs_several: bool = False

    def option(self, name: str) -> Any:
        """An option of `crawl`; None under `build`, which lacks it."""
        return getattr(self.options, name, None)

    @property
    def xml_suffix(self) -> str:
        return "xml.gz" if self.options.gzip and self.profile.takes_gzip else "xml"

    def series(
        self, stem: str, suffix: str, kind: str, around: tuple[bytes, bytes] = (b"", b"")
    ) -> Series:
        max_urls = min(self.options.max_urls_per_file, self.profile.max_urls)
        limits = (max_urls, self.profile.max_bytes)
        return Series(self.open_sink, stem, suffix, kind, *limits, *around, self.first_urls)


class Writer(Protocol):
    """One output format. `export.WRITERS` lists them all."""

    kinds: ClassVar[Mapping[str, str | None]]
    """Each `PublishedFile.kind` that it writes, with the summary's line on where Baidu takes it."""

    def __init__(self, export: Export) -> None: ...

    @staticmethod
    def is_wanted(export: Export) -> bool:
        """Whether the options ask for the format, and the engine takes it."""

    def add(self, entries: Sequence[Entry]) -> None:
        """The next of the sitemap's entries."""

    def close(self) -> None: ...
