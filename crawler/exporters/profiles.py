"""An engine is data: its limits, its date format, its robot and the extensions that it reads."""

from dataclasses import dataclass
from typing import Literal

from crawler.clock import BEIJING_OFFSET, DAY

NAMESPACES = {
    "sitemap": "http://www.sitemaps.org/schemas/sitemap/0.9",
    "mobile": "http://www.baidu.com/schemas/sitemap-mobile/1/",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
}
"""By the usual prefix. "sitemap" is the default namespace of every XML file."""

CHANGE_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")
MOBILE_TYPES = ("mobile", "pc,mobile", "htmladapt")

MAX_IMAGES = 1_000
"""For one page."""
MAX_VIDEO_DESCRIPTION = 2_048
MAX_VIDEO_SECONDS = 28_800
MAX_NEWS_URLS = 1_000
MAX_NEWS_AGE = 2 * DAY
"""Seconds."""


@dataclass(frozen=True)
class Profile:
    name: str
    robot: str
    """In lower case, as robots.txt groups and meta tags are matched."""
    max_urls: int
    max_bytes: int
    """A file must be under this, as written and before gzip."""
    max_loc: int
    """The longest `loc` allowed, counted in `loc_unit`."""
    loc_unit: Literal["bytes", "characters"]
    date_only: bool
    """`lastmod` is YYYY-MM-DD, rather than a time with its zone."""
    utc_offset: int
    """Seconds east of UTC of the zone in which dates are written."""
    has_own_txt_rules: bool
    """A txt file may be in GBK, and its URLs of any length."""
    takes_feeds: bool
    takes_index: bool
    takes_gzip: bool
    takes_mobile: bool
    takes_pairs: bool
    """Files of old and new addresses, and of desktop and mobile ones."""
    takes_extensions: bool
    """Images, videos, language alternates and news."""

    def loc_length(self, url: str) -> int:
        return len(url.encode()) if self.loc_unit == "bytes" else len(url)


PROFILES = {
    "baidu": Profile(
        name="baidu",
        robot="baiduspider",
        max_urls=50_000,
        max_bytes=10_485_760,
        max_loc=256,
        loc_unit="bytes",
        date_only=True,
        utc_offset=BEIJING_OFFSET,
        has_own_txt_rules=True,
        takes_feeds=False,
        takes_index=False,
        takes_gzip=False,
        takes_mobile=True,
        takes_pairs=True,
        takes_extensions=False,
    ),
    "google": Profile(
        name="google",
        robot="googlebot",
        max_urls=50_000,
        max_bytes=52_428_800,
        max_loc=2_047,
        loc_unit="characters",
        date_only=False,
        # A day with no time is read as midnight in Beijing, and in UTC would be the day before.
        utc_offset=BEIJING_OFFSET,
        has_own_txt_rules=False,
        takes_feeds=True,
        takes_index=True,
        takes_gzip=True,
        takes_mobile=False,
        takes_pairs=False,
        takes_extensions=True,
    ),
}
