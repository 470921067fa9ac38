"""robots.txt files and the site's own sitemaps, kept for conditional requests."""

from collections.abc import Collection
from typing import NamedTuple

from crawler.store.database import Database


class Document(NamedTuple):
    id: int
    etag: str | None
    last_modified: str | None
    body: bytes


def get(db: Database, url: str) -> Document | None:
    row = db.row("SELECT id, etag, last_modified, body FROM documents WHERE url = ?", url)
    return Document(*row) if row else None


def put(db: Database, url: str, etag: str | None, last_modified: str | None, body: bytes) -> int:
    id: int = db.value(
        "INSERT INTO documents (url, etag, last_modified, body) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (url) DO UPDATE SET etag = excluded.etag,"
        " last_modified = excluded.last_modified, body = excluded.body RETURNING id",
        *(url, etag, last_modified, body),
    )
    return id


def forget_validators(db: Database) -> None:
    db.execute("UPDATE documents SET etag = NULL, last_modified = NULL")


def own_pages(db: Database, id: int, page_ids: Collection[int]) -> None:
    db.execute(f"UPDATE pages SET sitemap_id = ? WHERE id {db.among}", id, db.numbers(page_ids))


def disown_pages(db: Database, id: int) -> None:
    db.execute("UPDATE pages SET sitemap_id = NULL WHERE sitemap_id = ?", id)


def delete(db: Database, url: str) -> None:
    for id in db.column("DELETE FROM documents WHERE url = ? RETURNING id", url):
        disown_pages(db, id)


def keep_only(db: Database, origin: str, urls: Collection[str]) -> None:
    for url in db.column("SELECT url FROM documents"):
        if url.startswith(origin + "/") and url not in urls:
            delete(db, url)
