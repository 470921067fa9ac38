"""robots.txt files and the site's own sitemaps, kept so that they can be asked for conditionally."""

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


def disown_pages(db: Database, id: int) -> None:
    db.execute("UPDATE pages SET sitemap_id = NULL WHERE sitemap_id = ?", id)


def delete(db: Database, url: str) -> None:
    for id in db.column("DELETE FROM documents WHERE url = ? RETURNING id", url):
        disown_pages(db, id)
