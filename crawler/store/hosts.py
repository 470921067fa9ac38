"""What holds for a whole origin: its robots.txt and its soft 404."""

from typing import NamedTuple

from crawler.store.database import Database


class Host(NamedTuple):
    run: int
    robots: bytes | None
    soft_404: str | None


def get(db: Database, origin: str) -> Host | None:
    row = db.row("SELECT run, robots, soft_404 FROM hosts WHERE origin = ?", origin)
    return Host(*row) if row else None


def put(db: Database, origin: str, host: Host) -> None:
    db.execute(
        "INSERT INTO hosts VALUES (?, ?, ?, ?) ON CONFLICT (origin) DO UPDATE SET"
        " run = excluded.run, robots = excluded.robots, soft_404 = excluded.soft_404",
        origin,
        *host,
    )


def origins(db: Database) -> list[str]:
    return sorted(db.column("SELECT origin FROM hosts"))
