"""The visits of search engines' spiders, as the access logs tell them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.pages import IS_LISTED

FETCHED_BY_BAIDU = (
    "EXISTS (SELECT 1 FROM spider_urls su"
    " WHERE su.engine = 'baidu' AND su.key = p.key AND su.fetched_at IS NOT NULL)"
)
"""A condition on `pages p`."""

_MOST_IDS = 2_000_000
_MOST_UNKNOWN_URLS = 100_000
_HORIZON = "visits_forgotten_up_to"
# Of two answers in one second the lower status stands, as after a redirect to https. So the
# order of reading makes no difference.
_IS_LATER = (
    "excluded.last_visit_at > s.last_visit_at"
    " OR (excluded.last_visit_at = s.last_visit_at AND excluded.last_status < s.last_status)"
)


def _keep(column: str, comparison: str) -> str:
    return (
        f"{column} = CASE WHEN s.{column} IS NULL OR excluded.{column} {comparison} s.{column}"
        f" THEN excluded.{column} ELSE s.{column} END"
    )


_SPAN = f"{_keep('first_visit_at', '<')}, {_keep('last_visit_at', '>')}"


@dataclass(slots=True)
class Totals:
    engine: str
    visits: int
    errors: int
    first_visit_at: int
    last_visit_at: int


@dataclass(slots=True)
class UrlTally:
    """Visits to add to a row of `spider_urls`."""

    engine: str
    url: str
    family: str
    visits: int
    first_visit_at: int
    last_visit_at: int
    last_status: int
    fetched_at: int | None


class MissingUrl(NamedTuple):
    url: str
    family: str
    verified: bool
    was_a_page: bool
    """A spider once fetched it, or the site points at it."""


class UrlVisits(NamedTuple):
    engine: str
    visits: int
    first_visit_at: int
    last_visit_at: int
    last_status: int
    fetched_at: int | None


def of_url(db: Database, url: str) -> list[UrlVisits]:
    rows = db.rows(
        f"SELECT {', '.join(UrlVisits._fields)} FROM spider_urls"
        " WHERE engine IN (SELECT engine FROM spider_totals) AND key = ? ORDER BY engine",
        url_key(url),
    )
    return [UrlVisits(*row) for row in rows]


def totals(db: Database) -> dict[str, Totals]:
    rows = db.rows(
        "SELECT engine, visits, errors, first_visit_at, last_visit_at FROM spider_totals"
    )
    return {each.engine: each for each in (Totals(*row) for row in rows)}


def add_new_ids(db: Database, ids: Collection[int]) -> list[int]:
    """Remember the visits that were not counted before, and return their ids, oldest first."""
    horizon = metadata.get(db, _HORIZON) or 0
    known = db.column(f"SELECT id FROM spider_visits WHERE id {db.among}", db.numbers(ids))
    new = sorted(id for id in set(ids).difference(known) if id > horizon)
    db.execute_many("INSERT INTO spider_visits VALUES (?)", zip(new))
    return new


def add(db: Database, more: Iterable[Totals], tallies: Iterable[UrlTally], verified: bool) -> None:
    db.execute_many(
        "INSERT INTO spider_totals AS s VALUES (?, ?, ?, ?, ?) ON CONFLICT (engine) DO UPDATE SET"
        f" visits = s.visits + excluded.visits, errors = s.errors + excluded.errors, {_SPAN}",
        map(astuple, more),
    )
    db.execute_many(
        "INSERT INTO spider_urls AS s (engine, key, url, family, visits, first_visit_at,"
        " last_visit_at, last_status, fetched_at, verified) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        f" ON CONFLICT (engine, key) DO UPDATE SET visits = s.visits + excluded.visits, {_SPAN},"
        f" last_status = CASE WHEN {_IS_LATER} THEN excluded.last_status ELSE s.last_status END,"
        f" reported = CASE WHEN {_IS_LATER} THEN 0 ELSE s.reported END,"
        f" {_keep('fetched_at', '>')}, {_keep('verified', '>')}",
        sorted(
            (t.engine, url_key(t.url), t.url, t.family, t.visits, t.first_visit_at, t.last_visit_at,
             t.last_status, t.fetched_at, int(verified))
            for t in tallies
        ),
    )  # fmt: skip


def trim(db: Database) -> None:
    """Forget the oldest ids, and the oldest addresses that are no pages of the site.

    A line as old as a forgotten id may have been counted, so it never counts again.
    """
    horizon = db.value("SELECT id FROM spider_visits ORDER BY id DESC LIMIT 1 OFFSET ?", _MOST_IDS)
    if horizon:
        db.execute("DELETE FROM spider_visits WHERE id <= ?", horizon)
        metadata.put(db, _HORIZON, horizon)
    if db.value("SELECT count(*) FROM spider_urls") > _MOST_UNKNOWN_URLS:
        unknown = "NOT EXISTS (SELECT 1 FROM pages p WHERE p.key = spider_urls.key)"
        newest_to_go = db.row(
            f"SELECT last_visit_at, key FROM spider_urls WHERE {unknown}"
            " ORDER BY last_visit_at DESC, key DESC LIMIT 1 OFFSET ?",
            _MOST_UNKNOWN_URLS,
        )
        if newest_to_go:
            db.execute(
                f"DELETE FROM spider_urls WHERE (last_visit_at, key) <= (?, ?) AND {unknown}",
                *newest_to_go,
            )


def unreported_missing(db: Database) -> Iterator[MissingUrl]:
    """Where a spider's last visit got 404 or 410 and no dead link says so, most visited first."""
    rows = db.stream(
        "SELECT s.url, s.family, s.verified, s.fetched_at IS NOT NULL OR p.id IS NOT NULL"
        " FROM spider_urls s LEFT JOIN pages p ON p.key = s.key"
        " WHERE s.last_status IN (404, 410) AND s.reported = 0 AND s.family <> ''"
        " AND NOT EXISTS (SELECT 1 FROM dead_links d WHERE d.page_id = p.id)"
        " ORDER BY s.verified DESC, s.visits DESC, s.key"
    )
    return (MissingUrl(*row) for row in rows)


def mark_reported(db: Database, keys: Iterable[int]) -> None:
    db.execute(
        "UPDATE spider_urls SET reported = 1 WHERE engine IN (SELECT engine FROM spider_totals)"
        f" AND key {db.among}",
        db.numbers(keys),
    )


def awaiting_crawl(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM reported_missing"))


def listed_families(db: Database) -> set[str]:
    """The families in which a spider has visited a listed page."""
    query = "SELECT DISTINCT family FROM spider_urls s JOIN pages ON pages.key = s.key WHERE "
    return set(db.column(query + IS_LISTED))
