"""How many links each suspected trap was trusted with, over all nights and workers."""

from collections.abc import Mapping

from crawler.store.database import Database


def budgets(db: Database) -> dict[str, tuple[int, int]]:
    rows = db.rows("SELECT pattern, admitted, refused FROM traps")
    return {pattern: (admitted, refused) for pattern, admitted, refused in rows}


def spend(db: Database, spent: Mapping[str, tuple[int, int]]) -> None:
    db.execute_many(
        "INSERT INTO traps VALUES (?, ?, ?) ON CONFLICT (pattern) DO UPDATE SET"
        " admitted = traps.admitted + excluded.admitted,"
        " refused = traps.refused + excluded.refused",
        [(pattern, *counts) for pattern, counts in sorted(spent.items())],
    )


def confirmed(db: Database) -> list[str]:
    return db.column("SELECT pattern FROM traps WHERE refused > 0 ORDER BY pattern")


def forget_emptied(db: Database) -> None:
    """Once no page is barren, the site's patterns start afresh."""
    if db.row("SELECT 1 FROM traps LIMIT 1"):
        db.execute(
            "DELETE FROM traps WHERE NOT EXISTS (SELECT 1 FROM answers WHERE barren IS NOT NULL)"
        )
