"""What one HTML response says about itself."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Page:
    base: str
    """The URL that `hrefs`, `canonical` and `refresh` resolve against."""
    encoding: str
    hrefs: list[str]
    """Raw links to follow. Nofollow links are left out, and so is all on a nofollow page."""
    canonical: str | None = None
    refresh: str | None = None
    """The target of a meta refresh quick enough to count as a redirect."""
    noindex: dict[str, str] = field(default_factory=dict)
    """The tag or header that says so, by lower-case robot name; "*" is every robot."""
    title: str = ""
    modified: int | None = None
    published: int | None = None
    """Stated times in Unix seconds, where they lie between 1995 and now."""
    is_article: bool = False
    device: str | None = None
    """Baidu's mobile type: "mobile", "pc,mobile" or "htmladapt"."""
    fingerprint: int = 0
    """Changes when the page's own content does. Hashes are signed 64-bit, as databases are."""
    sketch: int = 0
    """Like `fingerprint` with every number and token masked: equal for pages of one mould."""
    text_length: int = 0
    """Characters of the page's own content, link text included."""
    is_directory: bool = False
    is_shell: bool = False
    hash_routes: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    """For Google's extensions, when asked for: see `exporters.entry.Extras`."""
