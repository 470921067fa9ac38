"""What both formats of the report need, each worked out once."""

from array import array
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from crawler.explain.records import Records
from crawler.reasons import Reason
from crawler.store import links, pushes
from crawler.summary import Summary

MOST_HOLDERS = 100
_BROKEN = (Reason.NOT_FOUND, Reason.SOFT_404, Reason.HTTP_STATUS, Reason.FAILED)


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

    @cached_property
    def broken(self) -> BrokenLinks:
        query = "SELECT page_id FROM verdicts WHERE profile = ? AND reason IN (?, ?, ?, ?)"
        ids = {id for (id,) in self.db.stream(query, self.profile, *map(str, _BROKEN))}
        counts: Counter[int] = Counter()
        holders: dict[int, array[int]] = defaultdict(lambda: array("I"))
        full: set[int] = set()
        for source, targets in links.every(self.db) if ids else ():
            # The links of a not-found page are the template's, and other pages hold them too.
            if source not in ids and (hits := ids.intersection(targets)):
                counts.update(hits)
                for id in hits - full:
                    holders[id].append(source)
                    if len(holders[id]) == MOST_HOLDERS:
                        full.add(id)
        return BrokenLinks(counts, holders)

    @cached_property
    def chained(self) -> set[int]:
        """The redirects that lead to another redirect, or to themselves."""
        rows = self.db.stream(
            "SELECT page_id FROM answers JOIN pages ON id = page_id WHERE reason = 'redirect' AND"
            " target IN (SELECT url FROM answers JOIN pages ON id = page_id"
            " WHERE reason = 'redirect')"
        )
        return {id for (id,) in rows}

    @cached_property
    def engines(self) -> list[str]:
        """Those that this site is pushed to, or could be."""
        used = {
            pushes.BAIDU: self.records.pushes_to_baidu,
            pushes.INDEXNOW: pushes.has_pushed(self.db, pushes.INDEXNOW),
        }
        return [engine for engine, is_used in used.items() if is_used]

    def urls(self, ids: list[int]) -> dict[int, str]:
        query = f"SELECT id, url FROM pages WHERE id {self.db.among}"
        return dict(self.db.rows(query, self.db.numbers(ids)))
