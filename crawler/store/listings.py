"""What is published: a row for each profile and page."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.store.database import Database
from crawler.store.pages import Seeded

QUALIFIES = "NOT EXISTS (SELECT 1 FROM verdicts WHERE profile = ? AND verdicts.page_id = id)"
"""A condition on a row of `pages`, which takes the profile."""

_IS_ARTICLE = f"CASE WHEN seeded = {Seeded.START} THEN 0 ELSE answers.article END"


class ListingRow(NamedTuple):
    """A row of `listings`; the schema explains the columns."""

    page_id: int
    run: int
    first_depth: int
    depth: int
    article: int
    changed_at: int
    changed_run: int
    rendered: int
    device: str | None = None
    extras: str | None = None
    dates: str | None = None
    header_time: int | None = None
    sitemap_time: int | None = None
    lastmod: int | None = None
    lastmod_source: str | None = None
    date_text: str | None = None
    date_slot: str | None = None
    change_interval: int | None = None
    edited_part: str | None = None


class PageState(NamedTuple):
    """What is known of a page now, and a listing is made from."""

    page_id: int
    depth: int | None
    article: int
    answered_at: int
    rendered: int
    device: str | None
    extras: str | None
    dates: str | None
    header_time: int | None
    sitemap_time: int | None
    feed_time: int | None
    edited_part: str | None


_COLUMNS = ", ".join(ListingRow._fields)
_LISTING = ", ".join(f"listings.{name}" for name in ListingRow._fields)
_STATE = (
    f"id, link_depths.depth, {_IS_ARTICLE}, answered_at,"
    " answers.rendered, answers.device, answers.extras, answers.dates, answers.header_time,"
    " pages.sitemap_time, feed_time, answers.edited_part"
)
_PAGE = (
    "pages JOIN answers ON answers.page_id = id LEFT JOIN link_depths ON link_depths.page_id = id"
)
_LISTED = f"{_PAGE} JOIN listings ON profile = ? AND listings.page_id = id"


def inherit(db: Database, profile: str) -> None:
    """A profile that is new to the site starts from what another published, dates and all."""
    other = db.value("SELECT profile FROM listings LIMIT 1")
    if other and not db.row("SELECT 1 FROM listings WHERE profile = ? LIMIT 1", profile):
        db.execute(
            f"INSERT INTO listings (profile, {_COLUMNS})"
            f" SELECT ?, {_COLUMNS} FROM listings WHERE profile = ?",
            *(profile, other),
        )


def save(db: Database, profile: str, rows: Iterable[ListingRow]) -> None:
    db.execute_many(
        f"INSERT INTO listings (profile, {_COLUMNS}) VALUES (?{', ?' * len(ListingRow._fields)})"
        " ON CONFLICT (profile, page_id) DO UPDATE SET "
        + ", ".join(f"{name} = excluded.{name}" for name in ListingRow._fields[1:]),
        [(profile, *row) for row in rows],
    )


def remove_excluded(db: Database, profile: str, run_id: int, now: int) -> None:
    """Move the listings that have a verdict to `removals`."""
    db.execute(
        "INSERT INTO removals SELECT profile, key, url, ?, ?, reason FROM verdicts"
        " JOIN listings USING (profile, page_id) JOIN pages ON id = page_id WHERE profile = ?"
        " ON CONFLICT (profile, key) DO UPDATE SET run = excluded.run,"
        " removed_at = excluded.removed_at, reason = excluded.reason",
        *(run_id, now, profile),
    )
    db.execute(
        "DELETE FROM listings WHERE profile = ? AND page_id IN"
        " (SELECT page_id FROM verdicts WHERE profile = ?)",
        *(profile, profile),
    )


def forget_removals(db: Database, before: int) -> None:
    db.execute("DELETE FROM removals WHERE removed_at < ?", before)


def unlisted(db: Database, profile: str, but_sketch: int | None) -> Iterator[list[PageState]]:
    """The pages that qualify, but for those with that sketch and those found through them."""
    which = (
        f"SELECT id FROM pages WHERE {QUALIFIES}"
        " AND NOT EXISTS (SELECT 1 FROM listings WHERE profile = ? AND listings.page_id = id)"
    )
    values: list[object] = [profile, profile]
    if but_sketch is not None:
        which += (
            " AND NOT EXISTS (SELECT 1 FROM answers WHERE page_id = id AND sketch = ?)"
            " AND NOT EXISTS (SELECT 1 FROM link_depths JOIN answers ON answers.page_id = parent_id"
            " WHERE link_depths.page_id = id AND sketch = ?)"
        )
        values += [but_sketch, but_sketch]
    for ids in _id_chunks(db, which, *values):
        rows = db.rows(f"SELECT {_STATE} FROM {_PAGE} WHERE id {db.among}", ids)
        yield [PageState(*row) for row in rows]


def outdated(
    db: Database, profile: str, with_depths: bool
) -> Iterator[list[tuple[ListingRow, PageState]]]:
    """The listings that differ from their pages, or have no date and might gain one."""
    differences = [
        "answers.edited_part IS NOT NULL",
        "answers.rendered <> listings.rendered",
        f"{_IS_ARTICLE} <> listings.article",
        *(
            f"coalesce(answers.{name}, '') <> coalesce(listings.{name}, '')"
            for name in ("device", "extras", "dates")
        ),
        "coalesce(answers.header_time, 0) <> coalesce(listings.header_time, 0)",
        "coalesce(pages.sitemap_time, 0) <> coalesce(listings.sitemap_time, 0)",
        "(lastmod IS NULL AND (answers.dates IS NOT NULL OR feed_time IS NOT NULL))",
        *(["link_depths.depth <> listings.depth"] if with_depths else []),
    ]
    which = f"SELECT id FROM {_LISTED} WHERE quarantined = 0 AND ({' OR '.join(differences)})"
    width = len(ListingRow._fields)
    for ids in _id_chunks(db, which, profile):
        rows = db.rows(
            f"SELECT {_LISTING}, {_STATE} FROM {_LISTED} WHERE id {db.among}", profile, ids
        )
        yield [(ListingRow(*row[:width]), PageState(*row[width:])) for row in rows]


def clock_set_back_at(db: Database, now: int) -> int | None:
    """When the first run began after the last one that lies in the future, if any does."""
    at: int | None = db.value(
        "SELECT min(started_at) FROM runs"
        " WHERE id > (SELECT max(id) FROM runs WHERE started_at > ?)",
        now,
    )
    return at


def correct_future_times(db: Database, profile: str, now: int, instead: int) -> None:
    """The interval goes too, where it was measured up to a time in the future."""
    db.execute(
        "UPDATE listings SET lastmod = CASE WHEN lastmod > ? THEN ? ELSE lastmod END,"
        " changed_at = ?, change_interval = NULL WHERE profile = ? AND changed_at > ?",
        *(now, instead, instead, profile, now),
    )


def count_read_pages(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM answers WHERE fingerprint IS NOT NULL"))


def header_times(db: Database) -> Iterator[int]:
    """Each page's Last-Modified, the oldest first."""
    rows = db.stream(
        "SELECT header_time FROM answers WHERE fingerprint IS NOT NULL AND header_time IS NOT NULL"
        " ORDER BY header_time"
    )
    return (time for (time,) in rows)


def _id_chunks(db: Database, query: str, *values: object) -> Iterator[object]:
    """The ids are read first, because the caller writes to a table that `query` reads."""
    return map(db.numbers, chunks(array("I", (id for (id,) in db.stream(query, *values)))))
