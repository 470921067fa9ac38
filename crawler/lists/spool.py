"""A list of URLs of any length, sorted out by host with its repeats dropped, kept on disk."""

import marshal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import BinaryIO

from xxhash import xxh3_64_intdigest as _hash

from crawler.errors import UsageError
from crawler.exporters.entry import Entry
from crawler.i18n import _
from crawler.urls.site import host_of, origin_of

MAX_HOSTS = 10_000

_Listed = tuple[str, int | None]
_UNKNOWN = (None,) * (len(Entry._fields) - 2)


@dataclass
class SpooledHost:
    origins: dict[str, int] = field(default_factory=dict)
    """How many URLs each scheme has."""
    chunks: list[tuple[int, int]] = field(default_factory=list)
    """Where its URLs are in the spool: offset and length."""

    @property
    def urls(self) -> int:
        return sum(self.origins.values())

    @property
    def origin(self) -> str:
        return max(self.origins, key=self.origins.__getitem__)


class Spool:
    """Add everything first, then read. Only a hash of each URL stays in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self.hosts: dict[str, SpooledHost] = {}
        self.keys: set[int] = set()
        self._file = file
        self._repeated_dates: dict[int, int] = {}

    def add(self, batch: Iterable[_Listed]) -> None:
        keys, dates = self.keys, self._repeated_dates
        by_origin: dict[str, list[_Listed]] = {}
        # A host's schemes share one list, which keeps them in the order given.
        by_host: dict[str, list[_Listed]] = {}
        root = " "
        for listed in batch:
            url, lastmod = listed
            key = _hash(url.encode())  # Not url_key, whose two Python calls would show here.
            if key in keys:
                if lastmod:
                    dates[key] = max(lastmod, dates.get(key, 0))
                continue
            keys.add(key)
            if not url.startswith(root):
                origin = origin_of(url)
                root = origin + "/"
                of_origin = by_origin.setdefault(origin, [])
                of_host = by_host.setdefault(host_of(origin), [])
            of_origin.append(listed)
            of_host.append(listed)
        for name, urls in by_host.items():
            data = marshal.dumps(urls)
            self.hosts.setdefault(name, SpooledHost()).chunks.append((self._file.tell(), len(data)))
            self._file.write(data)
        for origin, urls in by_origin.items():
            counts = self.hosts[host_of(origin)].origins
            counts[origin] = counts.get(origin, 0) + len(urls)
        if len(self.hosts) > MAX_HOSTS:
            message = _("The list has URLs of over {limit} hosts. Split it into smaller lists.")
            raise UsageError(message.format(limit=MAX_HOSTS))

    def entries(self, host: SpooledHost) -> Iterator[Entry]:
        """A URL that was listed several times has the latest of its dates."""
        return chain.from_iterable(self._read(*chunk) for chunk in host.chunks)

    def _read(self, offset: int, length: int) -> Iterator[Entry]:
        self._file.seek(offset)
        urls: list[_Listed] = marshal.loads(self._file.read(length))
        if dates := self._repeated_dates:
            urls = [
                (url, max(day or 0, dates.get(_hash(url.encode()), 0)) or None) for url, day in urls
            ]
        # Calling Entry() would run Python code for each URL.
        return map(tuple.__new__, repeat(Entry), [listed + _UNKNOWN for listed in urls])
