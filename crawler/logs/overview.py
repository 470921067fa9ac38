"""What the logs show of a site: one model behind `logs`, `status` and the report."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.visit_queries import ErrorUrl, FamilyVisits, PushOutcome

_SAVED = "spider_overview"


@dataclass
class EngineOverview:
    visits: int = 0
    errors: int = 0
    """Visits that got 4xx or 5xx."""
    fetched: int = 0
    never_fetched: int = 0
    """Listed URLs with and without a visit that got 200 or 304."""
    first_visit_at: int | None = None
    last_visit_at: int | None = None
    wasted: int = 0
    """Visits to families of pages in which it visited nothing listed."""
    families: list[FamilyVisits] = field(default_factory=list)
    """The most visited."""
    wasted_families: list[FamilyVisits] = field(default_factory=list)
    robots_lines: dict[str, str] = field(default_factory=dict)
    """For some of `wasted_families`, a line that blocks nothing listed."""
    error_urls: list[ErrorUrl] = field(default_factory=list)
    """Where its last visit got 4xx or 5xx: listed URLs first, then the most visited."""
    sitemap: str = "elsewhere"
    """fetched, failed, unvisited, or elsewhere: served from a host that these logs do not cover."""
    sitemap_at: int | None = None
    sitemap_status: int | None = None
    pushes: PushOutcome | None = None


@dataclass
class Overview:
    made_at: int
    engines: dict[str, EngineOverview]
    nothing_verifies: bool = False
    """Lately every client with a spider's name was refused, as happens behind a CDN."""
    dns_is_down: bool = False
    """Visits have waited for over a day, and no other was decided meanwhile."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        engines = {name: _engine_from_json(each) for name, each in data["engines"].items()}
        return cls(**{**data, "engines": engines})


def _engine_from_json(data: dict[str, Any]) -> EngineOverview:
    engine = EngineOverview(**data)
    engine.families = [FamilyVisits(**each) for each in data["families"]]
    engine.wasted_families = [FamilyVisits(**each) for each in data["wasted_families"]]
    engine.error_urls = [ErrorUrl(**each) for each in data["error_urls"]]
    engine.pushes = data["pushes"] and PushOutcome(**data["pushes"])
    return engine


def saved(db: Database) -> Overview | None:
    """As of the last `logs` or `run`, in one look-up. None if no log was ever read."""
    data = metadata.get(db, _SAVED)
    return Overview.from_json(data) if data else None


def save(db: Database, overview: Overview) -> None:
    metadata.put(db, _SAVED, overview.to_json())
