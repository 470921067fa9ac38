"""Every address with all that the CSV report says of it."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.push_queue import BARRED


class Address(NamedTuple):
    id: int
    url: str
    listed_run: int | None
    changed_run: int | None
    lastmod: int | None
    reason: str | None
    detail: str | None
    """Still packed: see `i18n.unpack`."""
    is_failing: bool
    status: int | None
    title: str | None
    rendered: int | None
    is_orphan: bool
    depth: int | None
    parent: str | None
    push_state: str | None
    is_barred: bool
    other_run: int | None
    other_reason: str | None
    """Like `listed_run` and `reason`, for the second profile."""


class Forgotten(NamedTuple):
    url: str
    reason: str


_REMOVED = "FROM removals r WHERE r.profile = ? AND r.run = ?"


def addresses(
    db: Database, profiles: tuple[str, ...], ids: Collection[int] | None = None
) -> Iterator[Address]:
    joins = "".join(
        f" LEFT JOIN listings l{n} ON l{n}.profile = ? AND l{n}.page_id = p.id"
        f" LEFT JOIN verdicts v{n} ON v{n}.profile = ? AND v{n}.page_id = p.id"
        for n in range(len(profiles))
    )
    values = [profile for profile in profiles for _table in range(2)]
    rows = db.stream(
        "SELECT p.id, p.url, l0.run, l0.changed_run, l0.lastmod, v0.reason,"
        " coalesce(nullif(v0.detail, ''), p.failure,"
        " CASE WHEN p.id IN (SELECT page_id FROM ignored_canonicals) THEN a.target END),"
        " p.failure IS NOT NULL, a.status, a.title, a.rendered,"
        f" d.page_id IS NOT NULL AND d.depth IS NULL, d.depth, parent.url, s.state, {BARRED},"
        f" {'l1.run, v1.reason' if profiles[1:] else 'NULL, NULL'} FROM pages p{joins}"
        " LEFT JOIN answers a ON a.page_id = p.id LEFT JOIN link_depths d ON d.page_id = p.id"
        " LEFT JOIN pages parent ON parent.id = d.parent_id"
        " LEFT JOIN pushes s ON s.engine = 'baidu' AND s.key = p.key"
        f"{'' if ids is None else f' WHERE p.id {db.among}'} ORDER BY p.id",
        *values,
        *([] if ids is None else [db.numbers(ids)]),
    )
    return map(partial(tuple.__new__, Address), rows)


def removed_ids(db: Database, profile: str, run_id: int) -> set[int]:
    query = f"SELECT id FROM pages WHERE key IN (SELECT key {_REMOVED})"
    return set(db.column(query, profile, run_id))


def forgotten(db: Database, profile: str, run_id: int) -> Iterator[Forgotten]:
    """What the run removed, where nothing links to it any more."""
    query = f"SELECT url, reason {_REMOVED} AND NOT EXISTS (SELECT 1 FROM pages WHERE key = r.key)"
    return map(Forgotten._make, db.stream(query, profile, run_id))


def dead_ids(db: Database) -> set[int]:
    return set(db.column("SELECT page_id FROM dead_links"))


def ignored_canonical_ids(db: Database) -> set[int]:
    return set(db.column("SELECT page_id FROM ignored_canonicals"))
