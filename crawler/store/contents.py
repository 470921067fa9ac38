"""The blocks of each page, and what the site model makes of them."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.store.database import Database
from crawler.store.runs import LAST_DONE


class PageKind(StrEnum):
    TEXT = "text"
    TEASERS = "teasers"
    """All that is its own stands beside links."""
    BARE = "bare"
    """It has only the template's text, and perhaps links."""
    SAYS_EMPTY = "says_empty"
    """Bare, with a message that there is nothing to show."""
    RANDOM = "random"
    """Bare, but for a text that is another at every request."""
    GONE = "gone"
    SIGN_IN = "sign_in"


class StoredPage(NamedTuple):
    id: int
    url: str
    blocks: bytes
    earlier_blocks: bytes | None
    stated_article: int
    is_dated: bool
    is_new: bool
    """It was first read since the last published run."""
    is_barren: bool
    links: bytes


class Assessment(NamedTuple):
    fingerprint: int
    """Equal for pages with the same title and own content."""
    sketch: int
    """Also equal where they differ only in teasers, dates, tokens and echoes of their address."""
    text_length: int
    article: int
    kind: str
    edited_part: str | None
    page_id: int


_PAGES = (
    "SELECT id, url, blocks, earlier_blocks, stated_article,"
    " coalesce(published, modified) IS NOT NULL, unassessed = 1, barren IS NOT NULL, targets"
    " FROM pages JOIN answers ON answers.page_id = id JOIN links ON links.page_id = id"
    " WHERE fingerprint IS NOT NULL AND blocks IS NOT NULL"
)


def count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM answers"))


def ids(db: Database, only_unassessed: bool) -> "array[int]":
    query = "SELECT page_id FROM answers" + " WHERE unassessed > 0" * only_unassessed
    return array("I", (id for (id,) in db.stream(query + " ORDER BY page_id")))


def unlistable(db: Database) -> set[int]:
    """Some of the pages that their own answer rules out, or that were not requested."""
    return set(
        db.column(
            "SELECT id FROM pages LEFT JOIN answers ON page_id = id WHERE reason IS NOT NULL"
            " OR noindex IS NOT NULL OR (status IS NULL AND checked_at IS NOT NULL)"
            " OR skipped IS NOT NULL LIMIT 200000"
        )
    )


def has_changed(db: Database) -> bool:
    return db.row("SELECT 1 FROM answers WHERE earlier_blocks IS NOT NULL LIMIT 1") is not None


def sample(db: Database, size: int, checked_in: int | None = None) -> "array[int]":
    """About `size` pages, chosen by their address, so that the order of a crawl does not matter.

    With `checked_in`, only the pages that were checked in that run or later.
    """
    which = "FROM pages WHERE quarantined = 0"
    if checked_in is not None:
        which += f" AND checked_run >= {checked_in:d}"
    step = 1 + (count(db) if checked_in is None else db.value(f"SELECT count(*) {which}")) // size
    return array("I", sorted(db.column(f"SELECT id {which} AND key % {step:d} = 0")))


def pages_of(db: Database, page_ids: Iterable[int]) -> Iterator[list[StoredPage]]:
    """In chunks, between which the caller may write."""
    for chunk in chunks(page_ids, 1000):
        rows = db.rows(f"{_PAGES} AND id {db.among}", db.numbers(chunk))
        yield [tuple.__new__(StoredPage, row) for row in rows]


def blocks_of(db: Database, page_id: int) -> bytes:
    return db.value("SELECT blocks FROM answers WHERE page_id = ?", page_id) or b""


def save_assessments(db: Database, assessments: Iterable[Assessment]) -> None:
    db.execute_many(
        "UPDATE answers SET fingerprint = ?, sketch = ?, text_length = ?, article = ?, kind = ?,"
        " edited_part = ? WHERE page_id = ?",
        assessments,
    )


def mark_assessed(db: Database) -> None:
    # What seemed new in the first of such pages was only random.
    db.execute(
        "UPDATE answers SET barren = 'repeat' WHERE unassessed > 0 AND kind = ?",
        PageKind.RANDOM.value,
    )
    db.execute("UPDATE answers SET unassessed = 0 WHERE unassessed > 0")


def accept(db: Database) -> None:
    """A run is published: later changes are measured from here."""
    db.execute(
        "UPDATE answers SET edited_part = NULL, earlier_blocks = NULL"
        " WHERE earlier_blocks IS NOT NULL"
        " AND EXISTS (SELECT 1 FROM pages WHERE id = page_id AND quarantined = 0)"
    )


def first_unpublished_run(db: Database) -> int:
    return int(db.value(f"SELECT {LAST_DONE} + 1"))


def name_slots(db: Database, names: Mapping[int, str]) -> None:
    query = "INSERT INTO slots (id, name) VALUES (?, ?) ON CONFLICT DO NOTHING"
    db.execute_many(query, sorted(names.items()))


def slot_name(db: Database, slot: int) -> str:
    return db.value("SELECT name FROM slots WHERE id = ?", slot) or "body"


def restless_slots(db: Database, since: int) -> dict[int, str]:
    return dict(db.rows("SELECT id, name FROM slots WHERE restless_at >= ?", since))


def mark_restless(db: Database, slots: Iterable[int], now: int) -> None:
    db.execute(f"UPDATE slots SET restless_at = ? WHERE id {db.among}", now, db.numbers(slots))
