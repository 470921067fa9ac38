"""The pages of a trap: they gave nothing new, and no real page vouches for them."""

from collections.abc import Iterator

from crawler.judge.standing import Standing
from crawler.reasons import Reason, Verdict
from crawler.store import links, traps
from crawler.store.database import Database
from crawler.store.pages import Seeded
from crawler.urls.rules import UrlRules


def trapped(db: Database, rules: UrlRules, standing: bytearray) -> Iterator[tuple[int, Verdict]]:
    if not (confirmed := set(traps.confirmed(db))):
        return
    rows = db.rows(
        f"SELECT id, url, barren, seeded <> {Seeded.NO} OR sitemap_id IS NOT NULL FROM answers"
        " JOIN pages ON id = page_id WHERE barren IS NOT NULL"
    )
    barren = {id for id, *_ in rows}
    suspects = {
        id: pattern
        for id, url, pattern, is_named in rows
        if pattern in confirmed and standing[id] == Standing.IN
        if not is_named and not rules.allowed(url)
    }
    unvouched = set(suspects)
    for source, targets in links.every(db) if suspects else ():
        if source not in barren:
            unvouched.difference_update(targets)
    for id in unvouched:
        yield id, Verdict(Reason.TRAP, suspects[id])
