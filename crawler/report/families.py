"""Counts every address of the site by its family, in one pass."""

from array import array
from dataclasses import dataclass, field

from crawler.i18n import _
from crawler.reasons import Reason
from crawler.report.table import UNSAFE_TO_OPEN, Code
from crawler.site.families import family_of
from crawler.store import census
from crawler.store.database import Database

EXAMPLES = 3

_MOST_FAMILIES = 20_000
_SAMPLE = 5000


@dataclass(slots=True, eq=False)
class Family:
    pattern: str
    """Empty for the rest, on a site with too many families to count each."""
    number: int
    listed: int = 0
    articles: int = 0
    dated: int = 0
    reasons: dict[str | None, int] = field(default_factory=dict)
    """Addresses left out, by `Reason`. Those that are yet to be published have none."""
    obstacles: dict[int, int] = field(default_factory=dict)
    """Listed pages, by their `Obstacle` flags."""
    obstacle_examples: dict[int, list[int]] = field(default_factory=dict)
    left_out_example: int = 0

    @property
    def name(self) -> Code | str:
        return Code(self.pattern) if self.pattern else _("Other addresses")

    @property
    def left_out(self) -> int:
        return sum(self.reasons.values())

    @property
    def main_reason(self) -> Reason | None:
        reason = max(self.reasons, key=self.reasons.__getitem__, default=None)
        return Reason(reason) if reason else None

    @property
    def is_safe_to_open(self) -> bool:
        return self.reasons.keys().isdisjoint(UNSAFE_TO_OPEN)

    @property
    def examples(self) -> list[int]:
        """Of listed pages, where it has any."""
        listed = sorted(id for ids in self.obstacle_examples.values() for id in ids)
        return listed[:EXAMPLES] or [self.left_out_example]


class Families:
    def __init__(self, db: Database, profile: str, obstacles: bytearray) -> None:
        """`obstacles` has the flags of each listed page."""
        # Every large family is in the sample, so the limit costs only small ones their row.
        patterns = dict.fromkeys(["", *map(family_of, census.sample(db, None, _SAMPLE))])
        self._by_pattern = {pattern: Family(pattern, n) for n, pattern in enumerate(patterns)}
        self._numbers, self._is_listed = array("H"), bytearray()
        self._count(db, profile, obstacles)
        self._by_number = list(self._by_pattern.values())
        self.every = sorted(
            (family for family in self._by_number if family.listed or family.reasons),
            key=lambda family: (-family.listed, -family.left_out, family.pattern),
        )

    def of(self, page_id: int) -> Family:
        return self._by_number[self._numbers[page_id] if page_id < len(self._numbers) else 0]

    def is_listed(self, page_id: int | None) -> bool:
        return (
            page_id is not None and page_id < len(self._is_listed) and self._is_listed[page_id] > 0
        )

    def _count(self, db: Database, profile: str, obstacles: bytearray) -> None:
        known, numbers, is_listed = self._by_pattern, self._numbers, self._is_listed
        for id, url, is_article, is_dated, reason in census.members(db, profile):
            if (family := known.get(pattern := family_of(url))) is None:
                is_full = len(known) > _MOST_FAMILIES
                family = (
                    known[""] if is_full else known.setdefault(pattern, Family(pattern, len(known)))
                )
            if id >= len(numbers):
                numbers.extend([0] * (id + 1000))
                is_listed.extend(bytes(id + 1000))
            numbers[id] = family.number
            if is_article is None:
                family.reasons[reason] = family.reasons.get(reason, 0) + 1
                family.left_out_example = family.left_out_example or id
                continue
            is_listed[id] = 1
            family.listed += 1
            family.articles += is_article
            family.dated += is_dated
            flags = obstacles[id] if id < len(obstacles) else 0
            count = family.obstacles[flags] = family.obstacles.get(flags, 0) + 1
            if count <= EXAMPLES:
                family.obstacle_examples.setdefault(flags, []).append(id)
