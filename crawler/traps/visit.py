"""What the trap watch is told about a page, and what it answers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Visit:
    url: str
    sketch: int
    body_hash: int
    hrefs: list[str]
    """Its links as written."""
    unknown: list[str]
    """Its absolute links within the site that the store has never seen."""
    links: Callable[[], list[str]]
    """All its absolute links within the site. Slow, so only for suspicious pages."""
    unlistable: bool
    """It is noindex, canonicalised elsewhere or a soft 404."""
    before: tuple[int, str | None] | None
    """The sketch and `barren` of its last answer; None on a first visit."""


class TrapFinding(NamedTuple):
    barren: str | None
    """The pattern in which this page gave nothing new."""
    refused: Collection[str]
    """Those of `unknown` that must not join the frontier."""
