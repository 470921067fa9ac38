"""What one HTML response says about itself."""

from dataclasses import dataclass, field
from typing import Any

from crawler.page.content import Content
from crawler.page.dates import PageDates


@dataclass(slots=True)
class Page:
    base: str
    """The URL that `hrefs`, `canonical` and `refresh` resolve against."""
    encoding: str
    hrefs: list[str]
    """Raw links to follow. Nofollow links are left out, and so is all on a nofollow page."""
    content: Content
    dates: PageDates
    canonical: str | None = None
    refresh: str | None = None
    """The target of a meta refresh or a script's jump that is quick enough to be a redirect."""
    is_script_jump: bool = False
    noindex: dict[str, str] = field(default_factory=dict)
    """The tag or header that says so, by lower-case robot name; "*" is every robot."""
    title: str = ""
    description: str = ""
    script_hrefs: list[str] = field(default_factory=list)
    """Those of `hrefs` that stand only in a script."""
    is_article: bool = False
    """Whether its markup says so."""
    device: str | None = None
    """Baidu's mobile type: "mobile", "pc,mobile" or "htmladapt"."""
    mobile_url: str | None = None
    feeds: list[str] = field(default_factory=list)
    """Raw, like `hrefs`."""
    search_field: str | None = None
    """On a search result, the name of the field that was filled in."""
    has_unread_pager: bool = False
    is_directory: bool = False
    is_shell: bool = False
    hash_routes: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    """For Google's extensions, when asked for: see `exporters.entry.Extras`."""
