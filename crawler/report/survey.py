"""What the parts of a report share, each worked out once."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from crawler.explain.records import Records
from crawler.logs import overview
from crawler.logs.site import CrawledSite
from crawler.logs.survey import survey as survey_logs
from crawler.report.families import Families
from crawler.report.obstacles import obstacles_by_page
from crawler.report.table import MOST_ROWS
from crawler.store import links, pushes
from crawler.store.findings import Findings
from crawler.summary import Summary

MOST_HOLDERS = 100


class BrokenLinks(NamedTuple):
    """By the id of a page that does not work and is linked."""

    counts: Counter[int]
    holders: dict[int, "array[int]"]
    """The first `MOST_HOLDERS` pages that link to it."""


class Survey:
    def __init__(self, records: Records) -> None:
        self.records, self.db = records, records.db
        self.profile = records.profiles[0]
        self.summary = records.summary or Summary(records.site)
        self.run_id = records.concluded.id if records.concluded else 0
        self.findings = self.findings_for(self.profile)

    def findings_for(self, profile: str) -> Findings:
        return Findings(self.db, profile, MOST_ROWS)

    @cached_property
    def broken(self) -> BrokenLinks:
        ids = self.findings.broken_ids()
        holders: dict[int, array[int]] = defaultdict(lambda: array("I"))
        full: set[int] = set()

        def hits_by_page() -> Iterator[set[int]]:
            for source, targets in links.every(self.db) if ids else ():
                # The links of a not-found page are the template's, and other pages hold them too.
                if source not in ids and (hits := ids.intersection(targets)):
                    yield hits
                    for id in () if hits <= full else hits - full:
                        holders[id].append(source)
                        if len(holders[id]) == MOST_HOLDERS:
                            full.add(id)

        return BrokenLinks(Counter(chain.from_iterable(hits_by_page())), holders)

    @cached_property
    def chained(self) -> set[int]:
        return self.findings.chained_ids()

    @cached_property
    def obstacles(self) -> bytearray:
        return obstacles_by_page(self.db, self.profile)

    @cached_property
    def families(self) -> Families:
        return Families(self.db, self.profile, self.obstacles)

    @cached_property
    def spiders(self) -> overview.Overview | None:
        """Against today's listings. None if no access log was ever read."""
        return survey_logs(CrawledSite(self.db)) if overview.saved(self.db) else None

    @cached_property
    def engines(self) -> list[str]:
        """Those that this site is pushed to, or could be."""
        used = {
            pushes.BAIDU: self.records.pushes_to_baidu,
            pushes.INDEXNOW: pushes.has_pushed(self.db, pushes.INDEXNOW),
        }
        return [engine for engine, is_used in used.items() if is_used]
