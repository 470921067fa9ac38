"""One URL of a sitemap, before any engine's rules are applied to it."""

from typing import NamedTuple, NotRequired, TypedDict


class Video(TypedDict):
    thumbnail: str
    title: str
    description: str
    content: NotRequired[str]
    player: NotRequired[str]
    duration: NotRequired[int]
    published: NotRequired[int]


class News(TypedDict):
    title: str
    language: str
    published: int


class Extras(TypedDict, total=False):
    """Google's extensions. URLs are absolute, and times are Unix seconds."""

    images: list[str]
    videos: list[Video]
    alternates: dict[str, str]
    """URL by hreflang code."""
    news: News


class Entry(NamedTuple):
    url: str
    lastmod: int | None = None
    changefreq: str | None = None
    priority: float | None = None
    mobile: str | None = None
    extras: Extras | None = None
