"""The addresses of the pictures, players and frames in a page's own content."""

import re
from typing import NamedTuple

from frostwork._frostwork import Plan

from crawler.page.content import Media
from crawler.page.roles import element_of

# In order of trust: where a lazy loader keeps the real address, `src` holds a stand-in.
_SOURCES = (
    *("data-src", "data-original", "data-lazy-src", "data-lazyload", "data-actualsrc"),
    *("data-echo", "lay-src", "zoomfile", "file", "data-srcset", "src", "srcset"),
)
_FIELDS = (*_SOURCES, "width", "height", "class")
_PLAN = Plan([], [("img", [(name, f"::attr({name})") for name in _FIELDS])])
_DECORATION = re.compile(
    r"(?:^|[\s/_.-])(?:logo|icons?|favicon|sprites?|avatars?|gravatar|emoji|smil(?:ey|ies)|captcha"
    r"|seccode|v(?:erify)?code|ads?|advert|beacon|counter)\d*(?:[\s/_.-]|$)"
    r"|/(?:blank|spacer|pixel|placeholder|loading|loader|lazy(?:load)?|gr[ae]y|none|transparent"
    r"|clear|1x1|no-?pic|no-?image|defaultpic)[_-]?\d*\.\w+$|/static/image/common/"
)
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|bmp|mp[34])(?![\w.])", re.IGNORECASE)
_CACHE_BUSTER = re.compile(
    r"(?<=[?&])(?:(?:_\w*|v|ver|version|t|ts|time|timestamp|r|rnd|rand|random|cb|cache|nocache|nonce"
    r"|token|sig|sign|signature|expires|auth_key|x-amz-[\w-]+)=[^&]*|[\d.]+)(?:&|$)",
    re.IGNORECASE,
)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+([\d.]{1,9})[wx])?")
_TINY = re.compile(r"[0-3](?:px)?")


class Source(NamedTuple):
    href: str
    is_image: bool
    is_teaser: bool
    """It stands in a link to some page, as a thumbnail or a banner does."""

    @property
    def steady(self) -> str:
        """The address without what only defeats caches."""
        path = self.href.partition("?")[0]
        return path if _IMAGE_FILE.search(path) else _CACHE_BUSTER.sub("", self.href).rstrip("?&")


def read_sources(media: list[Media]) -> list[Source]:
    if not media:
        return []
    # Read as `img`, the tags cannot nest or swallow each other, so each gives one row.
    elements = [element_of(item.tag) for item in media]
    markup = "".join(f"<img {item.tag}>" for item in media)
    rows = _PLAN.extract_grouped(markup)[1][0]
    sources = []
    in_picture = None
    for item, element, row in zip(media, elements, rows, strict=False):
        href = _address({name: found[0] for name, found in zip(_FIELDS, row, strict=True) if found})
        if element == "source" and "srcset" in item.tag:
            in_picture = href
            continue
        if href := href or in_picture:
            is_teaser = item.link is not None and not _IMAGE_FILE.search(item.link)
            sources.append(Source(href, element == "img", is_teaser))
        in_picture = None
    return sources


def _address(attributes: dict[str, str]) -> str | None:
    if _DECORATION.search(attributes.get("class", "").lower()):
        return None
    is_tiny = any(_TINY.fullmatch(attributes.get(side, "")) for side in ("width", "height"))
    for name in _SOURCES:
        href = attributes.get(name, "").strip()
        if not href or href.startswith(("data:", "blob:", "about:")) or (is_tiny and name == "src"):
            continue
        if name.endswith("srcset"):
            href = _largest(href)
        if href and not _DECORATION.search(href.partition("?")[0].lower()):
            return href
    return None


def _largest(srcset: str) -> str:
    sizes = [
        (int(size.partition(".")[0] or 1), href)
        for href, size in _CANDIDATE.findall(srcset.strip(", "))
    ]
    return max(sizes, default=(0, ""))[1]
