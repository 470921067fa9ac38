"""What a site has shown of its parameters, and the addresses that this makes needless."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.hashing import url_key
from crawler.store import documents, links, metadata, pages
from crawler.store.database import Database
from crawler.urls.learned import Parameter

_VERSION, _SURVEYED = "parameters_version", "parameters_surveyed"
_CHUNK = 5000
_DROPPED_LINKS_KEPT = 1000
_OF_PARAMETER = "scope = ? AND name = ? AND value = ?"
_KNOWN = (
    "SELECT id, url, coalesce(checked_run, 0), checked_at IS NOT NULL AND failing_since IS NULL,"
    " coalesce(status = 200 AND reason IS NULL, FALSE), title, fingerprint, target"
    " FROM pages LEFT JOIN answers ON page_id = id"
)


class Learned(NamedTuple):
    parameter: Parameter
    is_dropped: bool
    example: str
    """A URL that was compared with its twin."""
    checked_run: int
    """0 for a session id that is only presumed."""
    checked_at: int


class Known(NamedTuple):
    """A page with its last answer."""

    id: int
    url: str
    checked_run: int
    is_settled: bool
    """It has answered, or may not be requested."""
    is_page: bool
    title: str | None
    fingerprint: int | None
    target: str | None


class DroppedLink(NamedTuple):
    key: int
    parameter: Parameter
    url: str
    twin: str
    page_key: int
    """Of the page that the link was read as."""


class Example(NamedTuple):
    key: int
    url: str
    twin: str
    is_broken: bool
    """It was never checked, and the page that it was read as is no page."""


def learned(db: Database) -> list[Learned]:
    """Longest unchecked first."""
    rows = db.rows(
        "SELECT scope, name, value, dropped, example, checked_run, checked_at FROM parameters"
        " ORDER BY checked_run, scope, name, value"
    )
    return [
        Learned(Parameter(scope, name, value), bool(dropped), example, run, at)
        for scope, name, value, dropped, example, run, at in rows
    ]


def is_dropped(db: Database) -> dict[Parameter, bool]:
    return {row.parameter: row.is_dropped for row in learned(db) if row.checked_run}


def save(db: Database, row: Learned) -> None:
    db.execute(
        "INSERT INTO parameters VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (scope, name, value)"
        " DO UPDATE SET dropped = excluded.dropped, example = excluded.example,"
        " checked_run = excluded.checked_run, checked_at = excluded.checked_at",
        *(*row.parameter, int(row.is_dropped), row.example, row.checked_run, row.checked_at),
    )


def version(db: Database) -> int:
    """Rises whenever a link may lead to another page id than before."""
    return int(metadata.get(db, _VERSION) or 0)


def raise_version(db: Database) -> None:
    metadata.put(db, _VERSION, version(db) + 1)


def first_unsurveyed(db: Database) -> int:
    return int(metadata.get(db, _SURVEYED) or 0)


def mark_surveyed(db: Database) -> None:
    metadata.put(db, _SURVEYED, pages.next_id(db))


def with_query(
    db: Database, first_id: int = 0, last_id: int | None = None
) -> Iterator[list[Known]]:
    """In chunks, between which the caller may write or wait."""
    query = f"{_KNOWN} WHERE id >= ? AND id < ? AND url LIKE ? ORDER BY id"
    end = pages.next_id(db) if last_id is None else last_id + 1
    for start in range(first_id, end, _CHUNK):
        yield list(map(Known._make, db.rows(query, start, min(start + _CHUNK, end), "%?%")))


def known(db: Database, urls: Iterable[str]) -> dict[str, Known]:
    found = {}
    for chunk in chunks(map(url_key, urls)):
        rows = map(Known._make, db.rows(f"{_KNOWN} WHERE key {db.among}", db.numbers(chunk)))
        found.update({row.url: row for row in rows})
    return found


def last_answered(db: Database, run_id: int, first_id: int) -> int:
    """The highest id that this run has checked, from `first_id` on."""
    query = "SELECT id FROM pages WHERE id >= ? AND checked_run = ? ORDER BY id DESC LIMIT 1"
    return int(db.value(query, first_id, run_id) or 0)


def note_dropped(db: Database, dropped: Collection[DroppedLink], run_id: int) -> None:
    db.execute_many(
        "INSERT INTO parameters VALUES (?, ?, ?, 1, ?, 0, 0) ON CONFLICT DO NOTHING",
        [(*parameter, url) for parameter, url in {d.parameter: d.url for d in dropped}.items()],
    )
    db.execute_many(
        "INSERT INTO dropped_links (key, scope, name, value, url, twin, page_key, seen_run)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
        " SET url = excluded.url, twin = excluded.twin, seen_run = excluded.seen_run",
        [(d.key, *d.parameter, d.url, d.twin, d.page_key, run_id) for d in dropped],
    )


def examples(db: Database, parameter: Parameter, count: int) -> list[Example]:
    """The dropped links that are most worth a check."""
    rows = db.rows(
        "SELECT dropped_links.key, dropped_links.url, twin, dropped_links.checked_run = 0"
        " AND checked_at IS NOT NULL AND (status IS NULL OR reason IS NOT NULL) AS broken"
        " FROM dropped_links LEFT JOIN pages ON pages.key = page_key"
        f" LEFT JOIN answers ON page_id = id WHERE {_OF_PARAMETER}"
        " ORDER BY broken DESC, dropped_links.checked_run, seen_run DESC, dropped_links.key"
        " LIMIT ?",
        *(*parameter, count),
    )
    return list(map(Example._make, rows))


def mark_examples_checked(db: Database, keys: Collection[int], run_id: int) -> None:
    query = f"UPDATE dropped_links SET checked_run = ? WHERE key {db.among}"
    db.execute(query, run_id, db.numbers(keys))


def prune_dropped(db: Database) -> None:
    db.execute(
        "DELETE FROM dropped_links WHERE key IN (SELECT key FROM (SELECT key, row_number() OVER"
        " (PARTITION BY scope, name, value ORDER BY seen_run DESC, key) AS place"
        " FROM dropped_links) AS ranked WHERE place > ?)",
        _DROPPED_LINKS_KEPT,
    )


def unqueue(db: Database, ids: Collection[int]) -> None:
    query = f"DELETE FROM frontier WHERE worker IS NULL AND page_id {db.among}"
    db.execute(query, db.numbers(ids))


def advertised(db: Database, ids: Collection[int]) -> set[int]:
    query = f"SELECT id FROM pages WHERE id {db.among} AND ({pages.IS_LISTED}"
    query += " OR id IN (SELECT page_id FROM dead_links))"
    return set(db.column(query, db.numbers(ids)))


def hand_over(db: Database, twins: Mapping[int, int]) -> None:
    """Give each twin the longer address's listings, with their dates, and what pointed at it."""
    db.execute_many(
        "UPDATE listings SET page_id = ? WHERE profile IN ('baidu', 'google') AND page_id = ?"
        " AND NOT EXISTS (SELECT 1 FROM listings AS own"
        " WHERE own.profile = listings.profile AND own.page_id = ?)",
        [(twin, id, twin) for id, twin in twins.items()],
    )
    db.execute_many(
        "UPDATE pages SET (sitemap_id, sitemap_time, feed_time, seeded) = (SELECT"
        " coalesce(pages.sitemap_id, old.sitemap_id),"
        " coalesce(pages.sitemap_time, old.sitemap_time), coalesce(pages.feed_time, old.feed_time),"
        " CASE WHEN pages.seeded = 0 THEN old.seeded ELSE pages.seeded END"
        " FROM pages AS old WHERE old.id = ?) WHERE id = ?",
        list(twins.items()),
    )


def replace_pages(db: Database, twins: Mapping[int, int | None]) -> None:
    """Delete pages, and turn the links to each into links to its twin, if it has one."""
    sources = links.sources_of(db, twins.keys())
    for chunk in chunks(sources):
        moved = {
            id: {new for old in targets if (new := twins.get(old, old)) and new != id}
            for id, targets in links.of(db, chunk)
        }
        links.save(db, moved)
    pages.delete(db, twins)
    raise_version(db)


def respell_targets(db: Database, respell: Callable[[str], str | None]) -> None:
    """Of redirects and canonicals. A canonical that now names its own page is none."""
    rows = db.rows(
        "SELECT id, url, target, reason FROM answers JOIN pages ON id = page_id"
        " WHERE target LIKE ?",
        "%?%",
    )
    db.execute_many(
        "UPDATE answers SET target = ? WHERE page_id = ?",
        [
            (None if new == url and not reason else new, id)
            for id, url, target, reason in rows
            if (new := respell(target)) and new != target
        ],
    )


def take_back(db: Database, parameter: Parameter, is_in_scope: Callable[[str], bool]) -> list[int]:
    """Undo the dropping of a parameter, and return the pages whose links must be read again."""
    twins = {id for id, url in db.stream("SELECT id, url FROM pages") if is_in_scope(url)}
    sources = links.sources_of(db, twins)
    pages.read_again(db, sources)
    documents.forget_validators(db)
    # Perhaps only the dropping made these addresses. One that the site has is found again.
    made_up = db.column(
        "SELECT id FROM pages WHERE key IN"
        f" (SELECT page_key FROM dropped_links WHERE {_OF_PARAMETER})"
        f" AND seeded <> ? AND NOT {pages.IS_LISTED}"
        " AND id NOT IN (SELECT page_id FROM dead_links)",
        *(*parameter, pages.Seeded.START.value),
    )
    db.execute(f"DELETE FROM dropped_links WHERE {_OF_PARAMETER}", *parameter)
    replace_pages(db, dict.fromkeys(made_up))
    return sources
