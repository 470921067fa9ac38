"""What the files are to hold, before any engine's rules are applied to it."""

from collections.abc import Iterable
from dataclasses import dataclass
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
    published: NotRequired[int]
    """Only an article has it."""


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


@dataclass
class Sitemap:
    """One profile's view of one host. Each iterable is read once at most."""

    profile: str
    origin: str
    subfolder: str
    public_url: str
    """Where `subfolder` is served, with its final slash."""
    entries: Iterable[Entry]
    dead: Iterable[str] = ()
    moved: Iterable[tuple[str, str]] = ()
    """Old and new addresses."""
    twins: Iterable[tuple[str, str]] = ()
    """Desktop and mobile addresses."""
