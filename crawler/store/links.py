"""The link graph: for each page, its targets' ids in order, as little-endian 32-bit numbers."""

import struct
from collections.abc import Collection, Iterable, Iterator, Mapping, Set

from crawler.chunks import chunks
from crawler.store.database import Database


def unpack(targets: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(targets) // 4}I", targets)


def save(db: Database, targets_by_page: Mapping[int, Collection[int]]) -> None:
    db.execute_many(
        "INSERT INTO links VALUES (?, ?)"
        " ON CONFLICT (page_id) DO UPDATE SET targets = excluded.targets",
        [(id, struct.pack(f"<{len(ids)}I", *sorted(ids))) for id, ids in targets_by_page.items()],
    )


def of(db: Database, ids: Iterable[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    query = f"SELECT page_id, targets FROM links WHERE page_id {db.among} ORDER BY page_id"
    for chunk in chunks(ids):
        for id, targets in db.rows(query, db.numbers(chunk)):
            yield id, unpack(targets)


def every(db: Database) -> Iterator[tuple[int, tuple[int, ...]]]:
    for id, targets in db.stream("SELECT page_id, targets FROM links"):
        yield id, unpack(targets)


def sources_of(db: Database, ids: Set[int]) -> list[int]:
    """The pages that link to any of `ids`."""
    return [id for id, targets in every(db) if not ids.isdisjoint(targets)]
