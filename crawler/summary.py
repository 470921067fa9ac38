"""The result of a run. Text, JSON, `status`, notices and the report are all views of it."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Self

from crawler.errors import Exit


class Hold(StrEnum):
    """Why the guard held a run back."""

    REMOVALS = "removals"
    FAILURES = "failures"
    CHALLENGE = "challenge"
    APP_SHELL = "app_shell"
    FLOOD = "flood"
    """Only the flood waits: the rest of the run is published."""


class Progress(NamedTuple):
    done: int
    queued: int
    rate: float
    errors: int


@dataclass
class PublishedFile:
    path: str
    url: str
    profile: str
    host: str
    kind: str
    """A key of `exporters.export.KINDS`, or key."""
    urls: int
    size: int
    sha256: str
    new: bool
    """No earlier run published a file of this name, so the engine has yet to be told of it."""
    changed: bool
    first_url: str = ""
    """Files are in order, so this tells which of them holds any URL."""


@dataclass
class Flood:
    pattern: str
    pages: int
    source: str
    """The listed page that leads to most of them. It is empty if only a sitemap names them."""


@dataclass
class FamilyCount:
    pattern: str
    pages: int
    example: str
    is_estimate: bool


@dataclass
class Summary:
    """Counts are those of the first profile."""

    site: str
    """The origin that was crawled, with its folder."""
    listed: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    dead: int = 0
    left_out: dict[str, int] = field(default_factory=dict)
    """Counts by `Reason`."""
    examples: dict[str, str] = field(default_factory=dict)
    """A URL for each reason in `left_out`."""
    families: list[FamilyCount] = field(default_factory=list)
    """The largest address families, in a run that added all that is listed."""
    files: list[PublishedFile] = field(default_factory=list)
    txt_would_fit: bool = False
    """One txt file would hold what XML needs several for."""
    saved: list[str] = field(default_factory=list)
    """Where files that sitecomb did not write were put before it replaced them."""

    requests: int = 0
    unchanged: int = 0
    """Requests answered 304."""
    bytes: int = 0
    failed: int = 0
    """Pages that failed in this run, whether or not they stay listed."""
    seconds: float = 0
    quick: bool = False
    resumed: bool = False
    stopped: str | None = None
    """What ended the pass early: max_pages, max_time or gave_up."""
    waiting: int = 0
    """URLs that the pass has yet to request."""

    hold: str | None = None
    """A `Hold`."""
    hold_count: int = 0
    """How many pages would be removed, failed, or are the challenge page."""
    hold_reason: str | None = None
    """The commonest `Reason` among the removals, or the commonest failure."""
    holds_in_a_row: int = 0
    floods: list[Flood] = field(default_factory=list)
    """New pages that wait for --accept-changes, the largest pattern first."""
    stand_ins: int = 0
    """Those of `failed` that gave a challenge, an error or a maintenance page."""
    false_404s: int = 0
    """Pages that were caught answering 404 although they exist. Others may have."""
    concurrency_limit: int | None = None
    """The requests in flight that the site was found to bear, once it has answered wrongly."""

    adopted_from: str | None = None
    """The start URL, where it redirected to another origin."""
    traps: dict[str, int] = field(default_factory=dict)
    """Pages left out, by the glob that `--allow` takes."""
    ignored_canonicals: dict[str, int] = field(default_factory=dict)
    """Counts by cause: not_http, target_unlisted or home_page."""
    unread_pagers: list[str] = field(default_factory=list)
    """Globs of the lists whose pages a script turns, by addresses that cannot be read."""
    hash_routes: list[str] = field(default_factory=list)
    blocked_origins: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Unusable seed lines, unreadable sitemaps and the like, in the user's language."""

    @property
    def is_published(self) -> bool:
        return self.hold in (None, Hold.FLOOD)

    @property
    def exit_code(self) -> Exit:
        return Exit.HELD if self.hold else Exit.DONE

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        files = [PublishedFile(**file) for file in data["files"]]
        floods = [Flood(**flood) for flood in data.get("floods", ())]
        families = [FamilyCount(**family) for family in data.get("families", ())]
        return cls(**{**data, "files": files, "floods": floods, "families": families})
