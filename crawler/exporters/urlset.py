"""The XML parts, their index, and the txt file for URLs that are too long for them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from crawler.exporters.entry import Entry
from crawler.exporters.extensions import PREFIXES, extras_markup
from crawler.exporters.markup import escape, format_time, frame
from crawler.exporters.profiles import MOBILE_TYPES
from crawler.exporters.writer import Export
from crawler.i18n import N_


class UrlsetWriter:
    kinds: ClassVar[Mapping[str, str | None]] = {
        "part": N_("Paste into Baidu (ziyuan.baidu.com, 普通收录, sitemap):"),
        "long": N_("And the URLs that are too long for Baidu's XML:"),
        "index": None,
    }

    def __init__(self, export: Export) -> None:
        self._export = export
        profile = export.profile
        self._mobile = profile.takes_mobile and export.option("mobile")
        self._extensions = profile.takes_extensions and any(
            map(export.option, ("images", "videos", "hreflang"))
        )
        prefixes = [*(["mobile"] if self._mobile else []), *(PREFIXES if self._extensions else [])]
        self._parts = export.series("sitemap", export.xml_suffix, "part", frame("urlset", prefixes))
        self._long = export.series("sitemap-long", "txt", "long")

    @staticmethod
    def is_wanted(export: Export) -> bool:
        return export.options.format != "txt"

    def add(self, entries: Sequence[Entry]) -> None:
        limit, length = self._export.profile.max_loc, self._export.profile.loc_length
        urls = [entry[0] for entry in entries]
        if max(map(len, urls)) > limit or not all(map(str.isascii, urls)):
            self._long.add([url + "\n" for url in urls if length(url) > limit])
            entries = [entry for entry in entries if length(entry.url) <= limit]
        self._parts.add(self._records(entries))

    def close(self) -> None:
        export, names = self._export, self._parts.names
        self._parts.close()
        self._long.close()
        export.xml_needs_several = len(names) + len(self._long.names) > 1
        if len(names) > 1:
            # Never compressed, so that the address which engines were given outlasts --gzip.
            index = export.series("sitemap-index", "xml", "index", frame("sitemapindex"))
            index.max_urls = export.profile.max_urls
            root = export.sitemap.public_url
            index.add([f"<sitemap><loc>{escape(root + name)}</loc></sitemap>\n" for name in names])
            index.close()

    def _records(self, entries: Sequence[Entry]) -> list[str]:
        if not entries:
            return []
        # No URL holds a newline, so a whole batch can be escaped at once.
        locs = escape("\n".join([entry[0] for entry in entries])).split("\n")
        records, profile = [], self._export.profile
        for loc, entry in zip(locs, entries, strict=True):
            _url, lastmod, changefreq, priority, mobile, extras = entry
            fields = ""
            if lastmod is not None:
                fields = f"<lastmod>{format_time(lastmod, profile)}</lastmod>"
            if changefreq:
                fields += f"<changefreq>{changefreq}</changefreq>"
            if priority is not None:
                fields += f"<priority>{round(float(priority), 3)}</priority>"
            # The sitemaps.org schema wants extensions last.
            if mobile and self._mobile and mobile in MOBILE_TYPES:
                fields += f'<mobile:mobile type="{mobile}"/>'
            if extras and self._extensions:
                fields += extras_markup(extras, profile)
            records.append(f"<url><loc>{loc}</loc>{fields}</url>\n")
        return records
