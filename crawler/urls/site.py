"""What a site is: the address a user typed, its names on disk, and which hosts belong to it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from crawler.errors import UsageError
from crawler.hashing import url_key
from crawler.i18n import _
from crawler.urls.escapes import comparable
from crawler.urls.resolve import absolute

if TYPE_CHECKING:
    from tldextract import TLDExtract

_TYPED = re.compile(
    r"(?:(?P<scheme>[^\s:：/／\\.]+)\s*[:：]\s*[/／\\]{2}|//)?"
    r"(?P<authority>[^/／\\?？#]*)(?P<rest>.*)",
    re.DOTALL,
)
_WRAPPING = " \t\r\n\xa0\u3000\ufeff\u200b\"'<>“”‘’"
_HOSTNAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|\[[0-9a-f:]+\]")
_IP_ADDRESS = re.compile(r"[0-9.]+|\[.*\]")
# What turns into a file name without losing anything, even where file names ignore case.
_PLAIN_NAME = re.compile(r"[a-z0-9.-]+(?::[0-9]+)?/(?:[a-z][a-z0-9-]*/)*")
_LONGEST_NAME = 60  # Characters, of up to four bytes each.


@dataclass(frozen=True)
class Site:
    start_urls: tuple[str, ...]
    """To be tried in order."""
    host: str
    """The name of the default output folder."""
    folder: str
    key: str
    """The name of the state: the same whatever the scheme, with or without a leading www."""


def parse_site(typed: str) -> Site:
    """Read a domain or URL. Only a final slash makes a folder: /blog may well be a page."""
    parts = _TYPED.fullmatch(typed.strip(_WRAPPING))
    assert parts is not None
    scheme, authority = (
        unicodedata.normalize("NFKC", parts[name] or "").strip().lower()
        for name in ("scheme", "authority")
    )
    rest = parts["rest"].replace("／", "/").replace("？", "?")
    schemes = (scheme,) if scheme else _schemes_for(authority)
    urls = tuple(filter(None, (absolute(f"{s}://{authority}{rest}") for s in schemes)))
    if not (urls and _is_host(authority, urls[0])):
        raise _mistake(typed, scheme)
    path = target_of(urls[0]).partition("?")[0]
    folder = path if path.endswith("/") else "/"
    host = host_of(urls[0])
    return Site(urls, _file_name(host, folder), folder, _file_name(without_www(host), folder))


def site_name(typed: str) -> str:
    """For messages. Unlike the key it keeps the www., and a command takes it back."""
    site = parse_site(typed)
    return host_of(site.start_urls[0]) + ("" if site.folder == "/" else site.folder)


def origin_of(url: str) -> str:
    """Scheme, host and port. Like the functions below, it takes a resolved URL or an origin."""
    end = url.find("/", 8)
    return url if end < 0 else url[:end]


def target_of(url: str) -> str:
    """Path and query."""
    start = url.find("/", 8)
    return "/" if start < 0 else url[start:]


def carries(address: str, url: str) -> bool:
    """Whether the query of `address` holds `url`, as a return address or a QR code's does."""
    return unquote(target_of(url)) in unquote(unquote(address.partition("?")[2]))


def host_of(url: str) -> str:
    """The host, with its port unless that is the scheme's own."""
    return url.split("/", 3)[2].rpartition("@")[2]


def port_of(url: str) -> str:
    """The explicit port, or ""."""
    return _split_port(host_of(url))[1]


def without_www(host: str) -> str:
    return host.removeprefix("www.")


def same_host(url: str, other: str) -> bool:
    """Equal but for the scheme and a leading www. Explicit ports must match."""
    return without_www(host_of(url)) == without_www(host_of(other))


def same_domain(url: str, other: str) -> bool:
    """Within one registrable domain, whatever the ports."""
    name, other_name = (without_www(_split_port(host_of(u))[0]) for u in (url, other))
    if name == other_name:
        return True
    # Most foreign hosts are told apart without loading the suffix list.
    if name.split(".")[-2:] != other_name.split(".")[-2:]:
        return False
    return _registrable(name) == _registrable(other_name)


def keys_for(url: str) -> list[str]:
    """The keys of the sites that could hold this URL, most specific first."""
    host = without_www(host_of(url))
    path = target_of(url).partition("?")[0]
    keys = [_file_name(host, path[: slash.end()]) for slash in re.finditer("/", path)][::-1]
    while "." in host and same_domain(url, "http://" + (host := host.partition(".")[2])):
        keys.append(_file_name(host, "/"))
    return keys


def _schemes_for(authority: str) -> tuple[str, ...]:
    return {"80": ("http",), "443": ("https",)}.get(_split_port(authority)[1], ("https", "http"))


def _is_host(authority: str, url: str) -> bool:
    """Stricter than a browser, which would take "a,com", "http//a.com" and "192.168.1"."""
    name, port = _split_port(host_of(url))
    if not authority or "@" in authority or authority.endswith(":") or port == "0":
        return False
    if name.replace(".", "").isdigit():
        return authority.replace("。", ".").startswith(name)
    return name not in ("http", "https") and len(name) < 254 and bool(_HOSTNAME.fullmatch(name))


def _mistake(typed: str, scheme: str) -> UsageError:
    if "@" in unicodedata.normalize("NFKC", typed):
        return UsageError(
            _(
                "The site's address holds a user name or password. "
                "Leave them out, and give them with --auth USER:PASSWORD."
            )
        )
    if scheme not in ("", "http", "https"):
        message = _("{site} is not a web address. Start it with https:// or http://.")
    else:
        message = _(
            "{site} is not a domain or URL. Write it like example.com or https://example.com/blog/."
        )
    return UsageError(message.format(site=repr(typed[:200])))


def _split_port(host: str) -> tuple[str, str]:
    name, colon, port = host.rpartition(":")
    return (name, port) if colon and port.isdigit() else (host, "")


def _file_name(host: str, folder: str) -> str:
    place = host + comparable(folder)
    name = re.sub(r"[^\w.-]+", "_", unquote(place)).strip("_.")
    if _PLAIN_NAME.fullmatch(place) and (folder == "/" or len(name) <= _LONGEST_NAME):
        return name
    return f"{name[:_LONGEST_NAME]}_{url_key(place) & 0xFFFFFFFF:08x}"


@lru_cache(maxsize=1024)
def _registrable(name: str) -> str:
    if _IP_ADDRESS.fullmatch(name):
        return name
    parts = _suffix_list()(name)
    if not parts.suffix:  # The list's default rule: the last label is the suffix.
        return ".".join(name.split(".")[-2:])
    return parts.top_domain_under_public_suffix or name


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
