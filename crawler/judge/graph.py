"""Click depths and paths, from the stored links. They do not depend on the order of the crawl."""

from array import array
from collections.abc import Iterable, Iterator
from operator import itemgetter

from crawler.store import link_depths, links, pages
from crawler.store.database import Database
from crawler.store.link_depths import Position

_NO_DEPTH = -1


class Graph:
    """Arrays by page id: a few bytes a page."""

    def __init__(self, db: Database, start_id: int) -> None:
        self._db = db
        size = self.size = pages.next_id(db)
        self._reached = bytearray(size)
        self._depth = array("i", [_NO_DEPTH]) * size
        self._parent = array("I", [0]) * size
        self._fanout = array("I", [0]) * size
        redirecting = link_depths.redirecting(db)
        self._redirects = {id: to[0] for id, to in links.of(db, redirecting) if len(to) == 1}
        self._walk([start_id], 0)
        kept = link_depths.kept_unlinked(db)
        self._walk(array("I", (id for id in kept if not self._reached[id])), _NO_DEPTH)

    def _walk(self, roots: Iterable[int], depth: int) -> None:
        reached = self._reached
        level = array("I")
        for id in roots:
            self._reach(id, 0, depth, level)
        while level:
            sources, level = sorted(level), array("I")
            depth += depth != _NO_DEPTH
            for source, targets in links.of(self._db, sources):
                # Most pages lead to nothing fresh, and this is the quickest way to see that.
                if len(targets) > 1 and 0 not in itemgetter(*targets)(reached):
                    continue
                fresh = [id for id in targets if not reached[id]]
                self._fanout[source] = len(fresh)
                for id in fresh:
                    self._reach(id, source, depth, level)

    def _reach(self, id: int, parent: int, depth: int, level: "array[int]") -> None:
        """A redirect is no click, so its target is as deep as it is."""
        while id and not self._reached[id]:
            self._reached[id], self._depth[id], self._parent[id] = 1, depth, parent
            level.append(id)
            id, parent = self._redirects.get(id, 0), id

    def reaches(self, id: int) -> bool:
        return bool(self._reached[id])

    def parent(self, id: int) -> int:
        """The page before it on a shortest path, or 0."""
        return self._parent[id]

    def unreached(self) -> "array[int]":
        return array("I", (id for id in link_depths.page_ids(self._db) if not self._reached[id]))

    def save(self, is_complete: bool) -> None:
        """After part of a pass, or a held run, the depths that exist are left alone."""
        link_depths.save(self._db, self._positions(), replace=is_complete)

    def _positions(self) -> Iterator[Position]:
        columns = zip(self._reached, self._depth, self._parent, self._fanout, strict=True)
        for id, (reached, depth, parent, fanout) in enumerate(columns):
            if reached:
                yield Position(id, None if depth == _NO_DEPTH else depth, parent or None, fanout)
