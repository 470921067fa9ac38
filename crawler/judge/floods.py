"""Keeps a sudden mass of new pages, such as a hacked site's spam, waiting for its owner."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Hashable
from itertools import takewhile
from typing import Any, NamedTuple

from crawler.clock import DAY
from crawler.config.options import CrawlOptions
from crawler.hashing import hash64
from crawler.judge.graph import Graph
from crawler.site.families import family_of
from crawler.store import floods, guard, hubs, metadata, runs
from crawler.store.database import Database
from crawler.store.floods import FloodPage
from crawler.store.plan import Plan

logger = logging.getLogger(__name__)

_LEAST_FLOOD = 500
_TIMES_THE_USUAL = 10
_HISTORY = 90 * DAY
_LEAST_GROUP = 50
_LEAST_FAMILY = 3
_MOST_PATTERNS = 20
_EXPECTED = -1
_WIDENING = (
    *("include", "allow", "rules", "subdomains", "documents", "robots_as", "profile", "mobile"),
    *("user_agent", "render", "render_only", "render_allow"),
)


class _NewPage(NamedTuple):
    family: str
    source: int
    """The listed page through which it is reached, or 0."""


class Floods:
    def __init__(self, db: Database, plan: Plan, options: CrawlOptions) -> None:
        self._db, self._plan, self._options = db, plan, options
        public = options.public()
        scope = [plan.origin, bool(plan.secrets), *(public.get(name) for name in _WIDENING)]
        self._scope = hash64(json.dumps(scope, sort_keys=True).encode())
        self._explored: dict[str, Any] = metadata.get(db, "explored") or {}
        self._is_explored = self._explored.get("scope") == self._scope and set(
            self._explored["exclude"]
        ) <= set(options.exclude)
        """A pass has seen all that these options reach, so what is new has been added since."""

    def hold_back(self, graph: Graph) -> None:
        """Give each page of a flood its verdict. Call it once all others have theirs."""
        db, profiles = self._db, self._options.profiles
        if self._options.accept_changes:
            floods.release(db)
            return
        waiting = floods.waiting(db)
        if not (waiting or self._is_explored):
            return
        families: dict[str, str] = {}
        new = {
            id: families.setdefault(family := family_of(url), family)
            for id, url in floods.new_pages(db, profiles)
            if id not in waiting and graph.reaches(id)
        }
        found: list[FloodPage] = []
        if len(new) > _LEAST_FLOOD or (new and waiting):
            found = self._flood_among(new, waiting, graph)
        if found:
            logger.debug("Holding back %d new pages as a flood", len(found))
        floods.hold(db, found, profiles)

    def note_published(self, added: int, is_complete: bool) -> None:
        db, plan = self._db, self._plan
        if self._is_explored:
            runs.note_growth(db, plan.run_id, added)
        if is_complete or not (plan.quick or floods.any_unchecked(db)):
            unread = floods.never_answered(db)
            if self._is_explored:  # Or a flood could hide behind a page that fails once.
                unread = list(set(unread).intersection(self._explored["unread"]))
            explored = {"scope": self._scope, "exclude": self._options.exclude, "unread": unread}
            metadata.put(db, "explored", explored)

    def _flood_among(
        self, families: dict[int, str], waiting: dict[int, FloodPage], graph: Graph
    ) -> list[FloodPage]:
        db = self._db
        sources = {0: 0}
        sizes: Counter[str] = Counter()
        listed = bytearray(graph.size)
        for id, url in floods.listed_pages(db):
            listed[id] = 1
            sizes[family_of(url)] += 1
        usual = {family for family, size in sizes.items() if size >= _LEAST_FAMILY}
        sources |= {id: id for id in waiting}
        expected = (*floods.expected_sources(db), *self._explored.get("unread", ()))
        sources |= dict.fromkeys(expected, _EXPECTED)
        by_pattern = {page.pattern: page for page in waiting.values()}
        found, new = [], {}
        for id, family in families.items():
            source = _source_of(id, graph, listed, sources)
            if like := waiting.get(source) or (family not in usual and by_pattern.get(family)):
                found.append(like._replace(page_id=id))
            elif source != _EXPECTED:
                new[id] = _NewPage(family, source)
        if self._is_explored and len(new) > max(_LEAST_FLOOD, self._most_growth()):
            found += self._named(_with_their_lists(_culprits(new, usual), new, graph), new)
        return found

    def _most_growth(self) -> float:
        db, now = self._db, time.time()
        history = runs.growth(db, since=int(now - _HISTORY))
        if not history:
            return guard.published(db)
        alike = [run.added for run in history if run.quick == self._plan.quick] or [0]
        days = max((history[-1].started_at - history[0].started_at) / DAY + 1, 1)
        daily = sum(run.added for run in history) / days
        waited = max((now - history[-1].started_at) / DAY, 1)
        return _TIMES_THE_USUAL * max(sum(alike) / len(alike), daily * waited)

    def _named(self, ids: set[int], new: dict[int, _NewPage]) -> list[FloodPage]:
        """Spam with random addresses has countless small families, which get one pattern."""
        sizes = Counter(new[id].family for id in ids)
        large = {
            family for family, size in sizes.most_common(_MOST_PATTERNS) if size >= _LEAST_GROUP
        }
        rest = _covering([family for family in sizes if family not in large])
        urls = {id: hubs.url_of(self._db, id) for id in {new[id].source for id in ids} - {0}}
        return [
            FloodPage(id, page.family if page.family in large else rest, urls.get(page.source, ""))
            for id in sorted(ids)
            for page in [new[id]]
        ]


def _covering(families: list[str]) -> str:
    if len(families) <= 1:
        return "".join(families)
    pairs = zip(min(families), max(families), strict=False)
    return "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1] != "*", pairs)) + "*"


def _source_of(id: int, graph: Graph, listed: bytearray, sources: dict[int, int]) -> int:
    """The nearest page on its path that is listed or already in `sources`, which caches."""
    path = []
    while id not in sources and not listed[id]:
        path.append(id)
        id = graph.parent(id)
    source = sources.get(id, id)
    sources.update(dict.fromkeys(path, source))
    return source


def _culprits(new: dict[int, _NewPage], usual: set[str]) -> set[int]:
    """The large groups among the new pages, so that the day's real news is not kept waiting."""
    left = dict(new)
    groupings: tuple[Callable[[_NewPage], Hashable], ...] = (
        lambda page: page if page.family in usual else page.family,
        lambda page: page.family not in usual and page.source + 1,
        lambda page: page.family,
    )
    for group_of in groupings:
        sizes = Counter(map(group_of, left.values()))
        left = {
            id: page
            for id, page in left.items()
            if not (group := group_of(page)) or sizes[group] < _LEAST_GROUP
        }
        if len(left) < _LEAST_GROUP:
            return new.keys() - left.keys()
    # No site's own news comes in so many families that it never had.
    odd = {id for id, page in left.items() if page.family not in usual}
    return (new.keys() - left.keys()) | (odd if len(odd) >= _LEAST_GROUP else set())


def _with_their_lists(flood: set[int], new: dict[int, _NewPage], graph: Graph) -> set[int]:
    """Add the new pages that lead to the flood, and those that are reached through it."""
    above = set[int]()
    for id in flood:
        while (id := graph.parent(id)) in new and id not in above and id not in flood:
            above.add(id)
    flood = flood | above
    for id in new.keys() - flood:
        path = [id]
        while (parent := graph.parent(path[-1])) in new and parent not in flood:
            path.append(parent)
        flood.update(path if parent in flood else ())
    return flood
