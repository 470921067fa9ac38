"""What each family of addresses has given, over all nights and workers, and the pages skipped."""

from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from crawler.reasons import Reason, Verdict
from crawler.store.database import Database
from crawler.store.pages import WAS_ADVERTISED, Seeded

_MOST_FINDS = 1000
_REOPENED_AT_ONCE = 300
_IS_NAMED = f"(seeded <> {Seeded.NO} OR {WAS_ADVERTISED})"


class Barren(StrEnum):
    """Why a page's text gave nothing new when it was first read."""

    UNLISTABLE = "unlistable"
    REPEAT = "repeat"
    LEADS_ON = "leads_on"
    """Its links did."""


class Yield(NamedTuple):
    debt: int = 0
    """Pages with nothing new, less what finds have paid off."""
    finds: int = 0
    wasted: int = 0
    """Pages that could not be listed, and led to nothing new."""
    indexed: int = 0
    """Whether some page lists many of the family."""


class Skippable(NamedTuple):
    id: int
    url: str
    is_answered: bool
    finder: str | None
    """The page that links here, while no page with new text does."""
    finder_barren: str | None


def add_yields(db: Database, changes: Mapping[str, Yield]) -> dict[str, Yield]:
    """Return the totals. A debt is never negative."""
    totals = {}
    for pattern, (debt, finds, wasted, indexed) in sorted(changes.items()):
        row = db.rows(
            "INSERT INTO families VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (pattern) DO UPDATE SET"
            " debt = CASE WHEN families.debt + ? > 0 THEN families.debt + ? ELSE 0 END,"
            f" finds = families.finds + CASE WHEN families.finds < {_MOST_FINDS}"
            " THEN excluded.finds ELSE 0 END, wasted = families.wasted + excluded.wasted,"
            " indexed = families.indexed | excluded.indexed RETURNING debt, finds, wasted, indexed",
            *(pattern, max(debt, 0), finds, wasted, indexed, debt, debt),
        )
        totals[pattern] = Yield(*row[0])
    return totals


def poor_yields(db: Database, least: int) -> dict[str, Yield]:
    query = "SELECT * FROM families WHERE debt >= ? OR wasted >= ?"
    return {pattern: Yield(*counts) for pattern, *counts in db.rows(query, least, least)}


def confirmed(db: Database) -> list[str]:
    """The families in which links are not being followed any further."""
    query = "SELECT DISTINCT skipped_by FROM pages WHERE skipped_by IS NOT NULL AND skipped = ?"
    return sorted(db.column(query, Reason.TRAP.value))


def forget_emptied(db: Database) -> None:
    """A family starts afresh once the site has no barren page left."""
    db.execute(
        "UPDATE families SET debt = 0, wasted = 0 WHERE debt + wasted > 0"
        " AND NOT EXISTS (SELECT 1 FROM answers WHERE barren IS NOT NULL)"
    )


def skippable(db: Database, ids: Collection[int]) -> list[Skippable]:
    """Those of `ids` that are not the user's, the site's own sitemap's, or listed."""
    rows = db.rows(
        "SELECT id, url, checked_at IS NOT NULL,"
        " (SELECT finder.url FROM pages finder WHERE finder.id = pages.found_by),"
        " (SELECT barren FROM answers WHERE page_id = pages.found_by)"
        f" FROM pages WHERE id {db.among} AND NOT {_IS_NAMED} AND quarantined = 0",
        db.numbers(ids),
    )
    return list(map(Skippable._make, rows))


def skip(db: Database, verdicts: Mapping[int, Verdict]) -> None:
    db.execute_many(
        "UPDATE pages SET skipped = ?, skipped_by = ? WHERE id = ?",
        [(reason.value, pattern, id) for id, (reason, pattern) in verdicts.items()],
    )


def reopen(db: Database, patterns: Iterable[str], whole: bool) -> list[int]:
    """The pages that were skipped in these families, or the first of them, to be queued again."""
    query = "SELECT id FROM pages WHERE skipped_by = ? ORDER BY id LIMIT ?"
    most = 1 << 30 if whole else _REOPENED_AT_ONCE
    return [id for pattern in patterns for id in db.column(query, pattern, most)]


def has_skipped(db: Database) -> bool:
    return db.row("SELECT 1 FROM pages WHERE skipped_by IS NOT NULL LIMIT 1") is not None


def set_finders(db: Database, finder_by_id: Mapping[int, int]) -> None:
    rows = [(finder, id) for id, finder in finder_by_id.items()]
    db.execute_many("UPDATE pages SET found_by = ? WHERE id = ?", rows)


def vouch_for(db: Database, ids: Collection[int]) -> list[int]:
    """A page that gave something new links to these. Return those that had been skipped."""
    on_trust = "found_by IS NOT NULL AND checked_at IS NULL"
    waiting = db.column(f"SELECT id FROM pages WHERE {on_trust} LIMIT ?", len(ids))
    # Whichever side is shorter is looked up.
    if len(waiting) < len(ids) and not (ids := set(waiting).intersection(ids)):
        return []
    rows = db.rows(
        f"UPDATE pages SET found_by = NULL WHERE id {db.among} AND {on_trust}"
        " RETURNING id, skipped",
        db.numbers(ids),
    )
    return [id for id, skipped in rows if skipped]


def credit_finders(db: Database, ids: Collection[int]) -> dict[int, str]:
    """The barren pages through which these were found, which now count as leading on."""
    finders = db.column(
        "UPDATE answers SET barren = ? WHERE barren IS NOT NULL AND page_id IN"
        f" (SELECT found_by FROM pages WHERE id {db.among}) RETURNING page_id",
        *(Barren.LEADS_ON.value, db.numbers(ids)),
    )
    query = f"SELECT id, url FROM pages WHERE id {db.among}"
    return dict(db.rows(query, db.numbers(finders))) if finders else {}


def skipped_among(db: Database, ids: Collection[int]) -> list[int]:
    query = f"SELECT id FROM pages WHERE id {db.among} AND skipped IS NOT NULL"
    return db.column(query, db.numbers(ids))


def barren_pages(db: Database, most: int) -> list[tuple[str, str, bytes, str]]:
    """The URL, title, links and kind of each, in the order in which they were found."""
    return db.rows(
        "SELECT url, title, targets, barren FROM answers JOIN pages ON id = answers.page_id"
        " JOIN links ON links.page_id = id WHERE barren IS NOT NULL AND title IS NOT NULL"
        " ORDER BY answers.page_id LIMIT ?",
        most,
    )


def promising(db: Database, ids: Collection[int]) -> dict[int, str | None]:
    """Those that gave new text or are still to be read, with the URL of each that is on trust."""
    rows = db.rows(
        "SELECT id, CASE WHEN checked_at IS NULL AND found_by IS NOT NULL THEN url END"
        f" FROM pages LEFT JOIN answers ON page_id = id WHERE id {db.among} AND"
        " (fingerprint IS NOT NULL AND barren IS NULL OR checked_at IS NULL AND skipped IS NULL)",
        db.numbers(ids),
    )
    return dict(rows)
