"""Splitting records into numbered files, by count and by bytes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from crawler.errors import SitecombError
from crawler.exporters.markup import url_of
from crawler.i18n import _


class Sink(Protocol):
    """One file being written. A name that ends in .gz is the sink's to compress."""

    def write(self, data: bytes) -> None: ...

    def finish(self, urls: int) -> None: ...


OpenSink = Callable[[str, str], Sink]
"""Takes a file's name and its `PublishedFile.kind`."""


@dataclass
class Series:
    """The files STEM.SUFFIX, STEM-2.SUFFIX, ... Each is opened by its first record."""

    open_sink: OpenSink
    stem: str
    suffix: str
    kind: str
    max_urls: int
    max_bytes: int
    """Each file stays under this."""
    head: bytes = b""
    tail: bytes = b""
    first_urls: dict[str, str] = field(default_factory=dict)
    """Receives the first URL of each file, by its name."""

    def __post_init__(self) -> None:
        self.names: list[str] = []
        self._sink: Sink | None = None
        self._urls = 0
        self._bytes = len(self.head) + len(self.tail)

    def add(self, records: Sequence[str]) -> None:
        """Write the records as one block where they fit, else by halves."""
        if not records:
            return
        data = "".join(records).encode()
        if self._urls + len(records) <= self.max_urls and self._bytes + len(data) < self.max_bytes:
            self._write(data, len(records))
            self.first_urls.setdefault(self.names[-1], url_of(records[0]))
        elif half := len(records) // 2:
            self.add(records[:half])
            self.add(records[half:])
        elif self._sink:
            self.close()
            self.add(records)
        else:
            message = _("One entry is too large for a sitemap: {entry}... Leave that URL out.")
            raise SitecombError(message.format(entry=records[0][:200]))

    def close(self) -> None:
        if self._sink:
            self._sink.write(self.tail)
            self._sink.finish(self._urls)
            self._sink = None
            self._urls = 0
            self._bytes = len(self.head) + len(self.tail)

    def open(self) -> Sink:
        """The current file. Opening it by hand makes it exist even with no record."""
        if not self._sink:
            number = f"-{len(self.names) + 1}" if self.names else ""
            self.names.append(f"{self.stem}{number}.{self.suffix}")
            self._sink = self.open_sink(self.names[-1], self.kind)
            self._sink.write(self.head)
        return self._sink

    def _write(self, data: bytes, urls: int) -> None:
        self.open().write(data)
        self._urls += urls
        self._bytes += len(data)
