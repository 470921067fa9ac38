"""Answers that were replaced since the last published run, in case the new ones prove false."""

from collections.abc import Collection, Iterable

from crawler.chunks import chunks
from crawler.reasons import Reason
from crawler.store.database import Database
from crawler.store.pages import Answer

_FIRST_ANSWER = 1
"""No run has judged it yet, so it is no more to be trusted than the next."""


def keep(db: Database, answers: Collection[Answer]) -> None:
    """Call it before these answers are saved and their pages are marked as checked."""
    if not answers:
        return
    rows = db.rows(
        f"SELECT page_id, status, reason, target, blocks, unassessed FROM answers"
        f" WHERE page_id {db.among}",
        db.numbers(answer.page_id for answer in answers),
    )
    stored = {row[0]: row[1:] for row in rows}
    changed, missing = [], []
    for answer in answers:
        if old := stored.get(answer.page_id):
            status, reason, target, blocks, unassessed = old
            is_same = (status, reason, target) == (answer.status, answer.reason, answer.target)
            if is_same and answer.blocks in (None, blocks):
                continue
            if unassessed != _FIRST_ANSWER:
                changed.append(answer.page_id)
        if answer.reason == Reason.NOT_FOUND:
            missing.append(answer.page_id)
    if missing:
        add_unconfirmed(db, missing)
    if changed:
        ids = db.numbers(changed)
        db.execute(
            f"INSERT INTO earlier_answers SELECT * FROM answers WHERE page_id {db.among}"
            " ON CONFLICT DO NOTHING",
            ids,
        )
        db.execute(
            "INSERT INTO earlier_pages SELECT id, failing_since, quarantined, targets FROM pages"
            f" LEFT JOIN links ON page_id = id WHERE id {db.among} ON CONFLICT DO NOTHING",
            ids,
        )


def add_unconfirmed(db: Database, ids: Iterable[int]) -> None:
    db.execute_many(
        "INSERT INTO unconfirmed VALUES (?) ON CONFLICT DO NOTHING", [(id,) for id in ids]
    )


def restore(db: Database, ids: Iterable[int]) -> None:
    """Undo the latest answers of these pages. One that had no answer before is left with none."""
    among = f"page_id {db.among}"
    for chunk in chunks(ids):
        for statement in (
            f"DELETE FROM answers WHERE {among}",
            f"DELETE FROM links WHERE {among}",
            f"DELETE FROM unconfirmed WHERE {among}",
            f"INSERT INTO answers SELECT * FROM earlier_answers WHERE {among}",
            "INSERT INTO links SELECT page_id, targets FROM earlier_pages"
            f" WHERE targets IS NOT NULL AND {among}",
            "UPDATE pages SET (failing_since, quarantined) = (SELECT e.failing_since, e.quarantined"
            " FROM earlier_pages e WHERE page_id = id)"
            f" WHERE id IN (SELECT page_id FROM earlier_pages WHERE {among})",
            f"DELETE FROM earlier_answers WHERE {among}",
            f"DELETE FROM earlier_pages WHERE {among}",
        ):
            db.execute(statement, db.numbers(chunk))


def clear(db: Database) -> None:
    """The new answers are published, but for those in quarantine."""
    for table in ("earlier_answers", "earlier_pages"):
        db.execute(
            f"DELETE FROM {table} WHERE NOT EXISTS"
            " (SELECT 1 FROM pages WHERE id = page_id AND quarantined = 1)"
        )
