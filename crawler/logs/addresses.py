"""From a host and a request target in a log to the URL as the site's state spells it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from crawler.config.options import CrawlOptions
from crawler.debug_log import masked
from crawler.logs.site import CrawledSite
from crawler.reasons import Reason
from crawler.site.families import family_of
from crawler.store import pages
from crawler.store.database import Database
from crawler.urls.escapes import escape_bytes
from crawler.urls.globs import spellings
from crawler.urls.resolve import absolute
from crawler.urls.rules import LONGEST_LISTED, UrlRules
from crawler.urls.site import origin_of, port_of

_WHOLE_URL = re.compile(rb"https?://([^/?]*)(.*)", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_MAIL_VALUE = re.compile(r"=[^&=]*(?:@|%40)[^&]*")
_PORT = re.compile(r":\d+$")
_NO_PAGE = re.compile(
    r"css|m?js|map|json|xml|txt|gz|ico|png|jpe?g|gif|webp|avif|svg|bmp|woff2?|[ot]tf|eot"
    r"|mp[34]|webm|m3u8|swf|webmanifest|pdf|docx?|xlsx?|pptx?|zip|rar|7z|apk|exe",
    re.IGNORECASE,
)
_SECRET_BEARING = (Reason.PRIVATE, Reason.ACTION)
_CACHED_LENGTH = 80


class SiteAddresses:
    def __init__(self, site: CrawledSite) -> None:
        self._origin = origin = site.plan.origin
        self._own_files = site.own_files
        self._rules = site.url_filter.rules
        self._whole_host = UrlRules(origin, "/", site.options)
        # An address that the user also excludes is no less private.
        self._built_in = UrlRules(origin, "/", CrawlOptions.model_validate({"site": origin}))
        self._origin_of = lru_cache(maxsize=256)(self._find_origin)
        self._cached_url = lru_cache(maxsize=2**17)(self._find_url)

    def url_of(self, host: str, target: bytes) -> str | None:
        """None if it is another site's. Empty if it is this site's, but names no page to keep."""
        find = self._cached_url if len(target) < _CACHED_LENGTH else self._find_url
        return find(host, target)

    def _find_url(self, host: str, target: bytes) -> str | None:
        if not target.startswith(b"/") and (whole := _WHOLE_URL.fullmatch(target)):
            host, target = whole[1].decode("latin-1"), whole[2] or b"/"
        origin = self._origin_of(host[:300])
        if origin is None:
            return None
        if not target.startswith(b"/") or len(target) > LONGEST_LISTED:
            return ""
        asked = absolute(origin + (target.decode() if target.isascii() else escape_bytes(target)))
        # The sitemaps may lie outside the site's folder.
        if asked is None or asked in self._own_files:
            return asked
        url = self._rules.normalise(asked)
        if url and len(url) > LONGEST_LISTED:
            return ""
        return self._without_secrets(url) if url and "?" in url else url

    def _without_secrets(self, url: str) -> str:
        """Of a private link or one that acts, the names of the parameters tell enough."""
        refusal = self._built_in.refusal(url)
        if not refusal or refusal.reason not in _SECRET_BEARING or self._rules.allowed(url):
            return url
        path, mark, query = url.partition("?")
        return path + mark + re.sub("=[^&]*", "=", query)

    def _find_origin(self, host: str) -> str | None:
        if host in ("", "_"):  # nginx's name for a server that takes every host.
            return self._origin
        # Behind a proxy, the server's own port is not the one in the site's address.
        name, port = _PORT.sub("", host).rstrip("."), port_of(self._origin)
        scheme = self._origin.partition(":")[0]
        url = absolute(f"{scheme}://{name}{':' * bool(port)}{port}/")
        normalised = url and self._whole_host.normalise(url)
        return origin_of(normalised) if normalised else None


def as_stored(db: Database, urls: Iterable[str]) -> dict[str, str]:
    """Those of `urls` that may be kept under another spelling, with that spelling.

    Spiders change the case of escapes, and IIS logs a path in the charset of its log. An address
    that the site does not know may be a link that leaked from someone's mail.
    """
    doubtful = {url for url in urls if "%" in url or "?" in url}
    unknown = doubtful - pages.find(db, doubtful).keys()
    others = {other: url for url in unknown if "%" in url for other in _spellings(url)}
    stored = {url: masked(_MAIL_VALUE.sub("=***", url)) for url in unknown if "?" in url}
    return stored | {others[other]: other for other in pages.find(db, others)}


def family_of_page(url: str) -> str:
    """Empty for a picture, a script, a sitemap or any other file that is no page."""
    ending = url.partition("?")[0].rpartition(".")[2]
    return "" if _NO_PAGE.fullmatch(ending) else family_of(url)


def _spellings(url: str) -> set[str]:
    path, mark, query = url.partition("?")
    found = {url}
    for charset in ("utf-8", "gb18030"):
        text = unquote(path, charset)
        if not text.isascii() and "\ufffd" not in text:
            found.update(spelled + mark + query for spelled in spellings(text))
    lower = {_ESCAPE.sub(lambda escape: escape[0].lower(), spelled) for spelled in found}
    return lower | {_ESCAPE.sub(lambda escape: escape[0].upper(), spelled) for spelled in found}
