"""Address families as a run's summary names them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crawler.reasons import Reason
from crawler.site.families import family_of
from crawler.store import census, evidence
from crawler.store.database import Database
from crawler.urls.globs import Glob
from crawler.urls.site import origin_of

_SAMPLE = 20_000
_LARGEST = 5


class FamilyShare(NamedTuple):
    pattern: str
    pages: int
    example: str
    is_estimate: bool


def largest_families(db: Database, profile: str, listed: int) -> list[FamilyShare]:
    """A large site is judged by a sample, so that this takes no longer on a million pages."""
    urls = sorted(census.sample(db, profile, _SAMPLE), key=lambda url: (len(url), url))
    families, is_estimate = list(map(family_of, urls)), listed > len(urls)
    return [
        FamilyShare(name, count * listed // len(urls), urls[families.index(name)], is_estimate)
        for name, count in Counter(families).most_common(_LARGEST)
    ]


def listed_under(db: Database, pattern: str) -> Iterator[str]:
    glob = None
    for url in evidence.listed_like(db, pattern):
        if (glob := glob or Glob(pattern, origin_of(url))).matches(url):
            yield url


def narrowed_traps(db: Database, profile: str, traps: Mapping[str, int]) -> dict[str, int]:
    """A trap that was cut as a whole section, such as `/?*`, goes by the families of its pages
    if that section also holds listed pages."""
    named: Counter[str] = Counter()
    for pattern, count in traps.items():
        families = Counter(map(family_of, census.left_out_as(db, profile, Reason.TRAP, pattern)))
        is_too_wide = families.keys() != {pattern} and any(listed_under(db, pattern))
        named.update(families if is_too_wide else {pattern: count})
    # Each mix of filters has a family of its own, and the shortest covers them all.
    covering: Counter[str] = Counter()
    wider = ""
    for name in sorted(named):
        wider = wider if wider.endswith("*") and name.startswith(wider + "&") else name
        covering[wider] += named[name]
    return dict(covering)
