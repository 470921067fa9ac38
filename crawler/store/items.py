"""The pages as the user's item pipelines get them, and those that they dropped."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crawler.store.database import Database, storable

_CHUNK = 1000


class RequestedPage(NamedTuple):
    id: int
    url: str
    failure: str | None
    status: int | None
    reason: str | None
    title: str | None
    target: str | None
    noindex: str | None


class ResultCount(NamedTuple):
    failure: str | None
    status: int | None
    pages: int


def requested_pages(db: Database) -> Iterator[list[RequestedPage]]:
    """Each page that has an answer or a failure. No cursor stays open between the chunks."""
    query = (
        "SELECT id, url, failure, status, reason, title, target, noindex"
        " FROM pages LEFT JOIN answers ON page_id = id"
        " WHERE id > ? AND (status IS NOT NULL OR failure IS NOT NULL) ORDER BY id LIMIT ?"
    )
    after = 0
    while chunk := list(map(RequestedPage._make, db.rows(query, after, _CHUNK))):
        after = chunk[-1].id
        yield chunk


def results_of_run(db: Database, run_id: int) -> list[ResultCount]:
    rows = db.rows(
        "SELECT failure, status, count(*) FROM pages LEFT JOIN answers ON page_id = id"
        " WHERE checked_run = ? GROUP BY failure, status",
        run_id,
    )
    return list(map(ResultCount._make, rows))


def forget_dropped(db: Database) -> None:
    db.execute("DELETE FROM dropped_pages")


def add_dropped(db: Database, details: Mapping[int, str]) -> None:
    rows = [(id, storable(detail)) for id, detail in details.items()]
    db.execute_many("INSERT INTO dropped_pages VALUES (?, ?)", rows)


def dropped(db: Database) -> Iterator[tuple[int, str]]:
    """The id of each dropped page, with what the pipeline said."""
    yield from db.stream("SELECT page_id, detail FROM dropped_pages")
