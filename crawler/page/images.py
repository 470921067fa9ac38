"""The addresses of a page's pictures, players and frames."""

import re
from typing import NamedTuple

from turbohtml import Element

# In order of trust: where a lazy loader keeps the real address, `src` holds a stand-in.
_SOURCES = (
    *("data-src", "data-original", "data-lazy-src", "data-lazyload", "data-actualsrc"),
    *("data-echo", "lay-src", "zoomfile", "file", "data-srcset", "src", "srcset"),
)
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
_TINY = frozenset(f"{size}{unit}" for size in range(4) for unit in ("", "px"))
_INLINE = ("data:", "blob:", "about:", "javascript:")
_LONGEST_REMEMBERED = 600
_MOST_REMEMBERED = 4096

_addresses: dict[str, str | None] = {}
"""By the markup of an `img`, since most pictures are the template's."""


class Picture(NamedTuple):
    href: str
    link: str | None
    """The address of the link around it."""

    @property
    def is_teaser(self) -> bool:
        """Whether it leads to some page, as a thumbnail or a banner does."""
        return self.link is not None and not _IMAGE_FILE.search(self.link)

    @property
    def steady(self) -> str:
        """The address without what only defeats caches."""
        path, mark, _query = self.href.partition("?")
        if not mark or _IMAGE_FILE.search(path):
            return path
        return _CACHE_BUSTER.sub("", self.href).rstrip("?&")


def read_picture(element: Element) -> str | None:
    """None for a logo, an icon or a tracking pixel."""
    if element.tag != "img" or len(markup := element.html) > _LONGEST_REMEMBERED:
        return _address_of(element)
    if markup not in _addresses:
        if len(_addresses) >= _MOST_REMEMBERED:
            _addresses.clear()
        _addresses[markup] = address = _address_of(element)
        return address
    return _addresses.get(markup)


def _address_of(element: Element) -> str | None:
    attr = element.attr
    if (classes := attr("class")) and _is_decoration(classes):
        return None
    for name in filter(set(element.attrs).__contains__, _SOURCES):
        href = (attr(name) or "").strip()
        if name.endswith("srcset"):
            href = _largest(href)
        if name == "src" and (attr("width") in _TINY or attr("height") in _TINY):
            continue
        path, _, query = href.partition("?")
        # A picture of the page's own address is a QR code.
        is_code = "=http" in query and not _IMAGE_FILE.search(query)
        if href and not (href.startswith(_INLINE) or is_code or _is_decoration(path)):
            return href
    return None


def _is_decoration(name: str) -> bool:
    return bool(_DECORATION.search(name.lower()))


def _largest(srcset: str) -> str:
    sizes = [
        (int(size.partition(".")[0] or 1), href)
        for href, size in _CANDIDATE.findall(srcset.strip(", "))
    ]
    return max(sizes, default=(0, ""))[1]
