"""robots.txt files and the site's own sitemaps and feeds, kept for conditional requests."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from crawler.store.database import Database


class Document(NamedTuple):
    id: int
    etag: str | None
    last_modified: str | None
    body: bytes
    digest: str | None


def get(db: Database, url: str) -> Document | None:
    row = db.row("SELECT id, etag, last_modified, body, digest FROM documents WHERE url = ?", url)
    return Document(*row) if row else None


def put(db: Database, url: str, etag: str | None, last_modified: str | None, body: bytes) -> int:
    id: int = db.value(
        "INSERT INTO documents (url, etag, last_modified, body) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (url) DO UPDATE SET etag = excluded.etag,"
        " last_modified = excluded.last_modified, body = excluded.body RETURNING id",
        *(url, etag, last_modified, body),
    )
    return id


def note_read(
    db: Database, id: int, digest: str | None, is_feed: bool, index_lastmod: str | None
) -> None:
    db.execute(
        "UPDATE documents SET digest = ?, feed = ?, index_lastmod = ? WHERE id = ?",
        *(digest, int(is_feed), index_lastmod, id),
    )


def on_origin(db: Database, origin: str) -> dict[str, bool]:
    """Each URL, and whether it was read as a feed."""
    rows = db.rows("SELECT url, feed FROM documents ORDER BY id")
    return {url: bool(feed) for url, feed in rows if url.startswith(origin + "/")}


def index_lastmods(db: Database) -> dict[str, str | None]:
    return dict(db.rows("SELECT url, index_lastmod FROM documents"))


def forget_validators(db: Database) -> None:
    db.execute(
        "UPDATE documents SET etag = NULL, last_modified = NULL, digest = NULL,"
        " index_lastmod = NULL"
    )


def date_pages(db: Database, times: Mapping[int, int], is_feed: bool) -> None:
    column = "feed_time" if is_feed else "sitemap_time"
    db.execute_many(
        f"UPDATE pages SET {column} = ? WHERE id = ?", [(time, id) for id, time in times.items()]
    )


def own_pages(db: Database, id: int, page_ids: Collection[int], is_feed: bool) -> None:
    column = "feed_id" if is_feed else "sitemap_id"
    db.execute(f"UPDATE pages SET {column} = ? WHERE id {db.among}", id, db.numbers(page_ids))


def disown_pages(db: Database, id: int) -> None:
    db.execute("UPDATE pages SET sitemap_id = NULL, sitemap_time = NULL WHERE sitemap_id = ?", id)
    db.execute("UPDATE pages SET feed_id = NULL WHERE feed_id = ?", id)


def delete(db: Database, url: str) -> None:
    for id in db.column("DELETE FROM documents WHERE url = ? RETURNING id", url):
        disown_pages(db, id)


def keep_only(db: Database, origin: str, urls: Collection[str]) -> None:
    for url in on_origin(db, origin):
        if url not in urls:
            delete(db, url)
