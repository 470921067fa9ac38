"""The answer to `why`. Its text and its JSON are views of this. Times are Unix seconds."""

from dataclasses import asdict, dataclass, field
from typing import Any

from crawler.explain.chains import Hop
from crawler.explain.learned import LearnedFamily
from crawler.store.visits import UrlVisits


@dataclass
class Listing:
    """Where a URL stands in one profile's files."""

    profile: str
    listed: bool = False
    reason: str | None = None
    """A `Reason`. On a listed URL, that of a removal which was held back."""
    detail: str = ""
    instead: str | None = None
    """The listed URL that stands for this one: its canonical, its twin or its redirect's end."""
    files: list[str] = field(default_factory=list)
    """Their public addresses."""
    lastmod: str | None = None
    """As the XML has it."""
    lastmod_source: str | None = None
    """One of modified, header, published, sitemap, feed and seen."""
    date_text: str | None = None
    """The words in the page that gave the date."""
    date_slot: str | None = None
    """Where they stand: a slot, a name in markup, or a rule's selector."""
    edited_part: str | None = None
    """The slot whose change last moved the date."""
    allow: str | None = None
    """The value for --allow that overrides `reason`, where one does."""
    removed_at: int | None = None
    removed_for: str | None = None


@dataclass
class Push:
    engine: str
    state: str
    pushed_at: int | None


@dataclass
class DroppedParameter:
    """A parameter of the typed address that the site has shown to change nothing."""

    name: str
    example: str | None
    """An address that was compared with its twin. None for a session id that is presumed."""
    allow: str


@dataclass
class Explanation:
    url: str
    """As the site spells it."""
    site: str
    timezone: str
    known: bool
    """Whether the store has the URL at all."""
    last_run: str | None
    """A `RunStatus`."""
    profiles: list[Listing] = field(default_factory=list)
    similar: list[str] = field(default_factory=list)
    hash_route: bool = False
    """What was asked for is a route after a #, and `url` is the page that holds it."""

    title: str | None = None
    status: int | None = None
    checked_at: int | None = None
    failure: str | None = None
    failing_since: int | None = None
    dead_since: int | None = None
    redirects: list[Hop] = field(default_factory=list)
    canonical: str | None = None
    canonical_ignored: str | None = None
    """The cause: not_http, target_unlisted or home_page."""
    needs_javascript: bool = False
    article: bool | None = None
    """None unless it was read as a page."""
    family: LearnedFamily | None = None
    dropped_parameter: DroppedParameter | None = None

    depth: int | None = None
    click_path: list[str] = field(default_factory=list)
    """From the start page to the URL; empty if no links lead there."""
    orphan: bool = False
    linked_from: str | None = None
    in_sitemap: str | None = None
    """The site's own sitemap that names it."""
    seed: bool = False
    by_script: bool = False
    """Only scripts link to it."""
    pushes: list[Push] = field(default_factory=list)
    push_barred: bool = False
    spiders: list[UrlVisits] | None = None
    """None if no access log was ever read."""

    @property
    def listed(self) -> bool:
        """In the files of any profile."""
        return any(listing.listed for listing in self.profiles)

    @property
    def reason(self) -> str | None:
        """Why it is in no file: a `Reason`, or None if it is unknown or yet to be published."""
        return None if self.listed else self.profiles[0].reason

    def to_json(self) -> dict[str, Any]:
        verdict = {"url": self.url, "listed": self.listed, "reason": self.reason}
        spiders = None if self.spiders is None else [each._asdict() for each in self.spiders]
        return {**verdict, **asdict(self), "spiders": spiders}
