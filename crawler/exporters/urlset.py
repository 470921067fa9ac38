"""Entries as the `url` records of a sitemap."""

from collections.abc import Sequence
from dataclasses import dataclass

from crawler.exporters.entry import Entry
from crawler.exporters.extensions import PREFIXES, extras_markup
from crawler.exporters.markup import escape, format_time, frame
from crawler.exporters.profiles import MOBILE_TYPES, Profile


@dataclass(frozen=True)
class Urlset:
    profile: Profile
    mobile: bool
    extensions: bool

    def frame(self) -> tuple[bytes, bytes]:
        prefixes = [*(["mobile"] if self.mobile else []), *(PREFIXES if self.extensions else [])]
        return frame("urlset", prefixes)

    def records(self, entries: Sequence[Entry]) -> list[str]:
        if not entries:
            return []
        # No URL holds a newline, so a whole batch can be escaped at once.
        locs = escape("\n".join([entry[0] for entry in entries])).split("\n")
        records = []
        for loc, entry in zip(locs, entries, strict=True):
            _url, lastmod, changefreq, priority, mobile, extras = entry
            fields = ""
            if lastmod is not None:
                fields = f"<lastmod>{format_time(lastmod, self.profile)}</lastmod>"
            if changefreq:
                fields += f"<changefreq>{changefreq}</changefreq>"
            if priority is not None:
                fields += f"<priority>{round(float(priority), 3)}</priority>"
            # The sitemaps.org schema wants extensions last.
            if mobile and self.mobile and mobile in MOBILE_TYPES:
                fields += f'<mobile:mobile type="{mobile}"/>'
            if extras and self.extensions:
                fields += extras_markup(extras, self.profile)
            records.append(f"<url><loc>{loc}</loc>{fields}</url>\n")
        return records
