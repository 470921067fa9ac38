"""All the files of one host for one engine, from one pass over its entries."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.chunks import chunks
from crawler.exporters.entry import Entry
from crawler.exporters.extensions import NewsDesk
from crawler.exporters.markup import escape, frame
from crawler.exporters.profiles import Profile
from crawler.exporters.series import OpenSink, Series
from crawler.exporters.urlset import Urlset

_BATCH = 250


@dataclass(frozen=True)
class Exporter:
    """Options that the profile's engine does not take are ignored."""

    profile: Profile
    open_sink: OpenSink
    public_url: str
    format: str
    max_urls: int
    gzip: bool = False
    mobile: bool = False
    extensions: bool = False
    news: str | None = None
    first_urls: dict[str, str] = field(default_factory=dict)
    """Of each file written so far, by its name."""

    def write_sitemaps(self, entries: Iterable[Entry]) -> bool:
        """Returns whether one txt file would hold what XML needed several for."""
        profile = self.profile
        urlset = Urlset(
            profile,
            mobile=self.mobile and profile.takes_mobile,
            extensions=self.extensions and profile.takes_extensions,
        )
        xml = self._series("sitemap", self._xml_suffix, "part", urlset.frame())
        txt = self._series("sitemap", "txt", "part")
        long = self._series("sitemap-long", "txt", "long")
        desk = None
        if self.news and profile.takes_extensions:
            desk = NewsDesk(self.news, profile, time.time())

        urls = txt_bytes = 0
        for batch in chunks(entries, _BATCH):
            lines = [entry[0] + "\n" for entry in batch]
            urls += len(lines)
            txt_bytes += len("".join(lines).encode())
            if self.format != "xml":
                txt.add(lines)
            short, too_long = self._by_length(batch, lines)
            if self.format != "txt":
                xml.add(urlset.records(short))
                long.add(too_long)
            if desk:
                desk.add(short)
        for series in (xml, txt, long):
            series.close()

        if desk:
            news = self._series("sitemap-news", self._xml_suffix, "news", frame("urlset", ["news"]))
            news.add(desk.records())
            news.close()
        if len(xml.names) > 1:
            self._write_index(xml.names)
        several = len(xml.names) + len(long.names) > 1
        return several and urls <= txt.max_urls and txt_bytes < txt.max_bytes

    def write_dead_links(self, urls: Iterable[str]) -> None:
        dead = self._series("dead-links", "txt", "dead")
        # Each part has to be registered by hand, so only the engine's own limit splits them.
        dead.max_urls = self.profile.max_urls
        for batch in chunks(urls, _BATCH):
            dead.add([url + "\n" for url in batch])
        dead.close()

    def _by_length(self, batch: list[Entry], lines: list[str]) -> tuple[list[Entry], list[str]]:
        """The entries that fit in a `loc`, and the lines of those that do not."""
        limit, length = self.profile.max_loc, self.profile.loc_length
        if max(map(len, lines)) <= limit and all(map(str.isascii, lines)):
            return batch, []
        return (
            [entry for entry in batch if length(entry.url) <= limit],
            [entry.url + "\n" for entry in batch if length(entry.url) > limit],
        )

    def _write_index(self, names: list[str]) -> None:
        # Never compressed, so that the address which engines were given outlasts --gzip.
        index = self._series("sitemap-index", "xml", "index", frame("sitemapindex"))
        index.max_urls = self.profile.max_urls
        index.add([f"<sitemap><loc>{escape(self.public_url + n)}</loc></sitemap>\n" for n in names])
        index.close()

    @property
    def _xml_suffix(self) -> str:
        return "xml.gz" if self.gzip and self.profile.takes_gzip else "xml"

    def _series(
        self, stem: str, suffix: str, kind: str, around: tuple[bytes, bytes] = (b"", b"")
    ) -> Series:
        max_urls = min(self.max_urls, self.profile.max_urls)
        limits = (max_urls, self.profile.max_bytes)
        return Series(self.open_sink, stem, suffix, kind, *limits, *around, self.first_urls)
