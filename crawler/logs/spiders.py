"""The spiders that are looked for."""

from typing import NamedTuple


class EngineSpider(NamedTuple):
    name: str
    mark: bytes
    """What its User-Agent holds."""
    domains: tuple[str, ...]
    """The reverse names of its addresses end in one of these."""
    profile: str
    """Whose files it is meant to read."""


# Not googleusercontent.com, where anyone can rent an address.
SPIDERS = {
    "baidu": EngineSpider("Baiduspider", b"Baiduspider", (".baidu.com", ".baidu.jp"), "baidu"),
    "google": EngineSpider("Googlebot", b"Googlebot", (".googlebot.com", ".google.com"), "google"),
    "bing": EngineSpider("bingbot", b"bingbot", (".search.msn.com",), "google"),
}
