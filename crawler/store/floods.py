"""New pages, and those of them that wait as a flood."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store.database import Database
from crawler.store.listings import QUALIFIES
from crawler.store.pages import IS_LISTED, WAS_LISTED, Seeded
from crawler.summary import Flood

_MOST_UNREAD = 10_000


class FloodPage(NamedTuple):
    page_id: int
    pattern: str
    source: str


def _qualifies(profiles: tuple[str, ...]) -> str:
    return f"({' OR '.join([QUALIFIES] * len(profiles))})"


def new_pages(db: Database, profiles: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """The id and URL of each page that would be listed for the first time."""
    return db.stream(
        f"SELECT id, url FROM pages WHERE NOT {IS_LISTED} AND {_qualifies(profiles)}"
        f" AND NOT {WAS_LISTED}",
        *profiles,
    )


def listed_pages(db: Database) -> Iterator[tuple[int, str]]:
    return db.stream(f"SELECT id, url FROM pages WHERE {IS_LISTED}")


def expected_sources(db: Database) -> list[int]:
    """Pages that should lead to new ones: the user's seeds, and listed pages that moved."""
    return db.column(
        f"SELECT id FROM pages LEFT JOIN answers ON page_id = id WHERE {IS_LISTED}"
        f" AND status IN (301, 308) OR (seeded = {Seeded.BY_USER} AND NOT {IS_LISTED})"
    )


def never_answered(db: Database) -> list[int]:
    return db.column(
        "SELECT id FROM pages LEFT JOIN answers ON page_id = id"
        f" WHERE status IS NULL AND failing_since IS NOT NULL ORDER BY id LIMIT {_MOST_UNREAD}"
    )


def any_unchecked(db: Database) -> bool:
    return db.row("SELECT 1 FROM verdicts WHERE reason = 'unchecked' LIMIT 1") is not None


def waiting(db: Database) -> dict[int, FloodPage]:
    rows = db.stream("SELECT page_id, pattern, source FROM flood_pages JOIN pages ON id = page_id")
    return {row[0]: FloodPage._make(row) for row in rows}


def hold(db: Database, found: Iterable[FloodPage], profiles: tuple[str, ...]) -> None:
    """Add these to the flood, and give all of it its verdict."""
    db.execute_many("INSERT INTO flood_pages VALUES (?, ?, ?) ON CONFLICT DO NOTHING", found)
    for profile in profiles:
        db.execute(
            "INSERT INTO verdicts SELECT ?, page_id, ?, pattern FROM flood_pages"
            " JOIN pages ON id = page_id WHERE 1 = 1 ON CONFLICT DO NOTHING",
            *(profile, Reason.FLOOD.value),
        )


def release(db: Database) -> None:
    db.execute("DELETE FROM flood_pages")


def summary(db: Database) -> list[Flood]:
    rows = db.rows(
        "SELECT pattern, source, count(*) FROM flood_pages WHERE page_id IN"
        " (SELECT page_id FROM verdicts WHERE reason = ?)"
        " GROUP BY pattern, source ORDER BY count(*) DESC, pattern, source",
        Reason.FLOOD.value,
    )
    floods: dict[str, Flood] = {}
    for pattern, source, count in rows:
        floods.setdefault(pattern, Flood(pattern, 0, source)).pages += count
    return sorted(floods.values(), key=lambda flood: -flood.pages)
