"""The addresses of the site, and what each last answered."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from enum import IntEnum
from operator import attrgetter

from crawler.chunks import chunks
from crawler.hashing import url_key
from crawler.i18n import pack
from crawler.store.database import Database

_ANY_PROFILE = "profile IN ('baidu', 'google')"  # Spelled out so that the primary key is used.
IS_LISTED = f"EXISTS (SELECT 1 FROM listings WHERE {_ANY_PROFILE} AND listings.page_id = pages.id)"
WAS_LISTED = f"EXISTS (SELECT 1 FROM removals WHERE {_ANY_PROFILE} AND removals.key = pages.key)"
WAS_ADVERTISED = f"(sitemap_id IS NOT NULL OR {IS_LISTED} OR {WAS_LISTED})"
"""Conditions on a row of `pages`."""
SCATTERED = "(CAST(id AS BIGINT) * 40503) & 65535, id"
"""An order that parts neighbours, so that a few pages are a fair sample and not one section."""


class Seeded(IntEnum):
    NO = 0
    START = 1
    BY_USER = 2


class Rendered(IntEnum):
    NO = 0
    YES = 1
    NEEDED = 2
    """The page has content only once it is rendered."""


@dataclass(slots=True)
class Answer:
    """A row of `answers`; the schema explains the columns."""

    page_id: int
    answered_at: int
    options_hash: int
    status: int
    reason: str | None = None
    detail: str | None = None
    target: str | None = None
    noindex: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    header_time: int | None = None
    modified: int | None = None
    published: int | None = None
    body_hash: int | None = None
    fingerprint: int | None = None
    sketch: int | None = None
    text_length: int | None = None
    title: str | None = None
    article: int = 0
    device: str | None = None
    rendered: int = 0
    barren: str | None = None
    extras: str | None = None
    dates: str | None = None
    mobile_url: str | None = None
    description_hash: int | None = None
    latency_ms: int | None = None
    says_unavailable: int = 0
    stated_article: int = 0
    unassessed: int = 1
    basis: int | None = None
    blocks: bytes | None = None


_TABLES_BY_PAGE = (
    *("answers", "links", "frontier", "link_depths", "verdicts", "listings", "dead_links"),
    *("ignored_canonicals", "earlier_answers", "earlier_pages", "unconfirmed", "flood_pages"),
)
_COLUMNS = [field.name for field in fields(Answer)]
_as_row = attrgetter(*_COLUMNS)
_UPDATES = {name: f"excluded.{name}" for name in _COLUMNS[1:]} | {
    "sketch": "coalesce(excluded.sketch, answers.sketch)",
    "basis": "coalesce(excluded.basis, answers.basis)",
    "blocks": "coalesce(excluded.blocks, answers.blocks)",
    "earlier_blocks": (
        "CASE WHEN answers.basis <> excluded.basis THEN NULL WHEN answers.blocks <> excluded.blocks"
        " THEN coalesce(answers.earlier_blocks, answers.blocks) ELSE answers.earlier_blocks END"
    ),
    "unassessed": "CASE WHEN answers.blocks IS NULL THEN 1 ELSE 2 END",
    "edited_part": "NULL",
    "kind": "NULL",
}
_SAVE_ANSWER = (
    f"INSERT INTO answers ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
    " ON CONFLICT (page_id) DO UPDATE SET "
    + ", ".join(f"{name} = {value}" for name, value in _UPDATES.items())
)


def find(db: Database, urls: Iterable[str]) -> dict[str, int]:
    """The ids of those `urls` that are known."""
    by_key = {url_key(url): url for url in urls}
    if not by_key:
        return {}
    rows = db.rows(f"SELECT key, id FROM pages WHERE key {db.among}", db.numbers(by_key))
    return {by_key[key]: id for key, id in rows}


def id_of(db: Database, url: str) -> int | None:
    id: int | None = db.value("SELECT id FROM pages WHERE key = ?", url_key(url))
    return id


def add(db: Database, hops_by_url: Mapping[str, int]) -> dict[str, int]:
    """Add addresses that `find` did not know, and return their ids."""
    db.execute_many(
        "INSERT INTO pages (key, url, hops) VALUES (?, ?, ?) ON CONFLICT (key) DO NOTHING",
        [(url_key(url), url, hops) for url, hops in hops_by_url.items()],
    )
    return find(db, hops_by_url)


def ensure(db: Database, urls: Collection[str]) -> tuple[list[int], list[int]]:
    """The ids of `urls`: those that were known, and those that are new."""
    known = find(db, urls)
    new = add(db, {url: 0 for url in urls if url not in known})
    return list(known.values()), list(new.values())


def save_answers(db: Database, answers: Iterable[Answer]) -> None:
    db.execute_many(_SAVE_ANSWER, map(_as_row, answers))


def forget_answers(db: Database, ids: Collection[int]) -> None:
    for table in ("answers", "links"):
        db.execute(f"DELETE FROM {table} WHERE page_id {db.among}", db.numbers(ids))


def read_again(db: Database, ids: Iterable[int]) -> None:
    """Give their answers the hash of no options, so that no 304 can stand for them."""
    for chunk in chunks(ids):
        query = f"UPDATE answers SET options_hash = -1 WHERE page_id {db.among}"
        db.execute(query, db.numbers(chunk))


def forget_validators(db: Database) -> None:
    db.execute("UPDATE answers SET etag = NULL, last_modified = NULL, body_hash = NULL")


def mark_checked(db: Database, ids: Collection[int], run_id: int, now: int) -> None:
    db.execute(
        "UPDATE pages SET checked_run = ?, checked_at = ?, failing_since = NULL, failure = NULL,"
        f" quarantined = 0, skipped = NULL, skipped_by = NULL WHERE id {db.among}",
        run_id,
        now,
        db.numbers(ids),
    )


def mark_failed(db: Database, failures: Mapping[int, str], run_id: int, now: int) -> None:
    db.execute_many(
        "UPDATE pages SET checked_run = ?, checked_at = ?, failure = ?,"
        " failing_since = coalesce(failing_since, ?) WHERE id = ?",
        [(run_id, now, pack(failure), now, id) for id, failure in failures.items()],
    )


def note_failure(db: Database, id: int, failure: str) -> None:
    """For a page that will be tried again, in case the run gives up first."""
    db.execute("UPDATE pages SET failure = ? WHERE id = ?", pack(failure), id)


def validators(db: Database, url: str, options_hash: int) -> tuple[str | None, str | None]:
    """None for a quarantined page, whose links this run may yet decide to read again."""
    row = db.row(
        "SELECT etag, last_modified FROM answers JOIN pages ON id = page_id"
        " WHERE key = ? AND options_hash = ? AND quarantined = 0",
        url_key(url),
        options_hash,
    )
    return row or (None, None)


def next_id(db: Database) -> int:
    return int(db.value("SELECT coalesce(max(id), 0) + 1 FROM pages"))


def healthy_example(db: Database) -> str | None:
    """The page that worked most lately, else the one furthest from those that are failing.

    Not the start page or a download, which caches and web servers keep up in an outage.
    """
    url: str | None = db.value(
        "SELECT url FROM pages LEFT JOIN answers ON page_id = id WHERE seeded <> ?"
        " AND (fingerprint IS NOT NULL OR checked_at IS NULL) AND failing_since IS NULL"
        " AND id NOT IN (SELECT page_id FROM frontier WHERE tries > 0)"
        " ORDER BY coalesce(checked_at, 0) DESC, id DESC LIMIT 1",
        Seeded.START.value,
    )
    return url


def delete(db: Database, ids: Iterable[int]) -> None:
    for chunk in chunks(ids):
        for table in _TABLES_BY_PAGE:
            db.execute(f"DELETE FROM {table} WHERE page_id {db.among}", db.numbers(chunk))
        db.execute(f"DELETE FROM pages WHERE id {db.among}", db.numbers(chunk))


def move_origin(db: Database, old: str, new: str) -> None:
    """Respell the pages of a site that changed only its scheme or its `www.`."""
    ids = db.column("SELECT id FROM pages WHERE url >= ? AND url < ?", *url_range(old))
    for chunk in chunks(ids):
        rows = db.rows(f"SELECT id, url FROM pages WHERE id {db.among}", db.numbers(chunk))
        moved = {new + url.removeprefix(old): id for id, url in rows}
        for url in find(db, moved):  # Already there, from a night on the other spelling.
            del moved[url]
        db.execute_many(
            "UPDATE pages SET key = ?, url = ? WHERE id = ?",
            [(url_key(url), url, id) for url, id in moved.items()],
        )
    db.execute(
        "UPDATE answers SET target = ? || substr(target, ?) WHERE substr(target, 1, ?) = ?",
        *(new, len(old) + 1, len(old) + 1, old + "/"),
    )


def url_range(origin: str) -> tuple[str, str]:
    """Bounds between which the URLs of `origin` sort: "0" is the character after "/"."""
    return origin + "/", origin + "0"


def mark_scripted(db: Database, ids: Collection[int]) -> None:
    db.execute(f"UPDATE pages SET by_script = 1 WHERE id {db.among}", db.numbers(ids))


def scripted(db: Database) -> set[int]:
    return set(db.column("SELECT id FROM pages WHERE by_script = 1"))


def unmark_scripted(db: Database, ids: Collection[int]) -> None:
    db.execute(f"UPDATE pages SET by_script = 0 WHERE id {db.among}", db.numbers(ids))


def urls_of(db: Database, ids: Collection[int]) -> dict[int, str]:
    return dict(db.rows(f"SELECT id, url FROM pages WHERE id {db.among}", db.numbers(ids)))


def title_of(db: Database, id: int) -> str:
    return db.value("SELECT title FROM answers WHERE page_id = ?", id) or ""
