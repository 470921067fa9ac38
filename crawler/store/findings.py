"""The lists and counts of the report."""

from collections.abc import Collection, Iterator
from typing import Generic, NamedTuple, TypeVar

from crawler.i18n import unpack
from crawler.reasons import Reason
from crawler.store.database import Database, Row
from crawler.store.pages import Rendered

T = TypeVar("T")


class Excerpt(NamedTuple, Generic[T]):
    """The first rows of a list, and its length."""

    rows: list[T]
    total: int


class ListedPage(NamedTuple):
    url: str
    rendered: int
    title: str | None
    lastmod: int | None


class UnlistedPage(NamedTuple):
    url: str
    reason: str
    detail: str
    parent: str | None


class FailingPage(NamedTuple):
    url: str
    failure: str
    since: int


class IgnoredCanonical(NamedTuple):
    url: str
    target: str | None
    cause: str


class TitledPage(NamedTuple):
    url: str
    title: str | None


class LinkedRedirect(NamedTuple):
    url: str
    target: str
    source: str
    """A page that links to it."""


_WHY = "p.url, reason, detail, parent.url"
_UNLISTED = (
    "verdicts v JOIN pages p ON p.id = v.page_id LEFT JOIN link_depths d ON d.page_id = p.id"
    " LEFT JOIN pages parent ON parent.id = d.parent_id WHERE v.profile = ?"
)
_IS_LISTED_FOR = "EXISTS (SELECT 1 FROM listings l WHERE l.profile = ? AND l.page_id = p.id)"


class Findings:
    """For one profile. No list is longer than `limit`."""

    def __init__(self, db: Database, profile: str, limit: int) -> None:
        self._db, self._profile, self._limit = db, profile, limit

    def added(self, run_id: int) -> Excerpt[ListedPage]:
        return self._listed(f"l.run = {run_id:d}")

    def changed(self, run_id: int) -> Excerpt[ListedPage]:
        return self._listed(f"l.changed_run = {run_id:d} AND l.run <> {run_id:d}")

    def needing_javascript(self) -> Excerpt[ListedPage]:
        return self._listed(f"l.rendered = {Rendered.NEEDED}")

    def orphans(self) -> Excerpt[ListedPage]:
        return self._listed("l.page_id IN (SELECT page_id FROM link_depths WHERE depth IS NULL)")

    def removed(self, run_id: int) -> Excerpt[UnlistedPage]:
        source = "removals WHERE profile = ? AND run = ?"
        return self._excerpt(UnlistedPage, "url, reason, '', NULL", source, self._profile, run_id)

    def left_out_but_listed_for(self, profile: str) -> Excerpt[UnlistedPage]:
        source = f"{_UNLISTED} AND {_IS_LISTED_FOR} AND NOT {_IS_LISTED_FOR}"
        return self._excerpt(UnlistedPage, _WHY, source, self._profile, profile, self._profile)

    def held_removals(self) -> Excerpt[UnlistedPage]:
        source = f"{_UNLISTED} AND {_IS_LISTED_FOR}"
        return self._excerpt(UnlistedPage, _WHY, source, self._profile, self._profile)

    def left_out(self, reason: Reason, limit: int) -> list[UnlistedPage]:
        rows = self._db.rows(
            f"SELECT {_WHY} FROM {_UNLISTED} AND reason = ? ORDER BY v.page_id LIMIT ?",
            *(self._profile, reason.value, limit),
        )
        return [UnlistedPage(*unpack(row)) for row in sorted(rows)]

    def failing(self) -> Excerpt[FailingPage]:
        source = f"pages p WHERE failing_since IS NOT NULL AND {_IS_LISTED_FOR}"
        return self._excerpt(FailingPage, "url, failure, failing_since", source, self._profile)

    def ignored_canonicals(self) -> Excerpt[IgnoredCanonical]:
        source = "ignored_canonicals JOIN answers USING (page_id) JOIN pages ON id = page_id"
        return self._excerpt(IgnoredCanonical, "url, target, cause", source)

    def counts_by_reason(self) -> dict[Reason, int]:
        """The commonest first."""
        rows = self._db.rows(
            "SELECT reason, count(*) FROM verdicts WHERE profile = ? GROUP BY reason"
            " ORDER BY count(*) DESC, reason",
            self._profile,
        )
        return {Reason(reason): count for reason, count in rows}

    def counts_by_depth(self) -> dict[int | None, int]:
        """Of the listed pages. Orphans have no depth."""
        rows = self._db.rows(
            "SELECT link_depths.depth, count(*) FROM listings LEFT JOIN link_depths USING (page_id)"
            " WHERE profile = ? GROUP BY link_depths.depth",
            self._profile,
        )
        return dict(rows)

    def broken_ids(self) -> set[int]:
        reasons = [reason.value for reason in Reason if reason.is_broken]
        marks = ", ".join("?" * len(reasons))
        query = f"SELECT page_id FROM verdicts WHERE profile = ? AND reason IN ({marks})"
        return {id for (id,) in self._db.stream(query, self._profile, *reasons)}

    def chained_ids(self) -> set[int]:
        """The redirects that lead to another redirect, or to themselves."""
        redirects = "FROM answers JOIN pages ON id = page_id WHERE reason = 'redirect'"
        query = f"SELECT page_id {redirects} AND target IN (SELECT url {redirects})"
        return {id for (id,) in self._db.stream(query)}

    def linked_redirects(self) -> Iterator[LinkedRedirect]:
        """Those that a listed page links to, on a shortest path from the start page."""
        rows = self._db.stream(
            "SELECT r.url, a.target, p.url FROM verdicts v JOIN link_depths d USING (page_id)"
            " JOIN answers a USING (page_id) JOIN pages r ON r.id = v.page_id"
            " JOIN pages p ON p.id = d.parent_id WHERE v.profile = ? AND v.reason = 'redirect'"
            f" AND a.target IS NOT NULL AND d.depth IS NOT NULL AND {_IS_LISTED_FOR}"
            " ORDER BY v.page_id",
            *(self._profile, self._profile),
        )
        return map(LinkedRedirect._make, rows)

    def titled(self, ids: Collection[int]) -> dict[int, TitledPage]:
        db = self._db
        query = "SELECT id, url, title FROM pages LEFT JOIN answers ON page_id = id"
        query += f" WHERE id {db.among}"
        return {id: TitledPage(url, title) for id, url, title in db.rows(query, db.numbers(ids))}

    def _listed(self, condition: str) -> Excerpt[ListedPage]:
        source = (
            "listings l JOIN pages ON id = l.page_id LEFT JOIN answers a ON a.page_id = id"
            f" WHERE l.profile = ? AND {condition}"
        )
        counted = f"listings l WHERE l.profile = ? AND {condition}"
        columns = "url, l.rendered, title, lastmod"
        return self._excerpt(ListedPage, columns, source, self._profile, counted=counted)

    def _excerpt(
        self, kind: type[T], columns: str, source: str, *values: object, counted: str = ""
    ) -> Excerpt[T]:
        """`counted` has as many rows as `source`, and is quicker to count."""
        db, limit = self._db, self._limit
        rows: list[Row] = db.rows(f"SELECT {columns} FROM {source} LIMIT {limit:d}", *values)
        total = len(rows)
        if total == limit:
            total = db.value(f"SELECT count(*) FROM {counted or source}", *values)
        return Excerpt([kind(*unpack(row)) for row in sorted(rows)], total)
