"""The owner's say in what is pushed, kept by page so that the queue is a plain query."""

from array import array
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING

from crawler.chunks import chunks
from crawler.store import metadata
from crawler.store.database import Database

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions


class PushMark(IntEnum):
    NEVER = 0
    FIRST = 1
    NAMED = 2
    """By `push --url`, for when the quota was spent."""


def apply_rules(db: Database, origin: str, folder: str, options: "CrawlOptions") -> None:
    """Mark the pages by the rule key `push`. Each is looked at once while the rules stand."""
    typed = [[rule.match, rule.push] for rule in options.rules if rule.push is not None]
    rules = [origin, *typed] if typed else None
    earlier = metadata.get(db, "push_rules") or {"rules": None, "up_to": 0}
    if rules is None and earlier["rules"] is None:
        return
    after = earlier["up_to"] if rules == earlier["rules"] else 0
    # Pages past the last listed one may belong to a run that is still adding others among them.
    last = "SELECT max(page_id) FROM listings WHERE profile = ?"
    up_to = max(db.value(last, profile) or 0 for profile in ("baidu", "google"))
    if after >= up_to:
        return
    from crawler.urls.rules import UrlRules

    push, never, first = UrlRules(origin, folder, options).push, array("I"), array("I")
    query = "SELECT id, url FROM pages WHERE id > ? AND id <= ?"
    for id, url in db.stream(query, after, up_to) if rules else ():
        if (wish := push(url)) is False:
            never.append(id)
        elif wish == "first":
            first.append(id)
    with db.transaction():
        if not after:
            db.execute(f"UPDATE pages SET push_mark = NULL WHERE push_mark < {PushMark.NAMED}")
        _mark(db, never, PushMark.NEVER)
        _mark(db, first, PushMark.FIRST)
        metadata.put(db, "push_rules", {"rules": rules, "up_to": up_to})


def mark_named(db: Database, keys: Iterable[int]) -> None:
    db.execute(
        f"UPDATE pages SET push_mark = {PushMark.NAMED} WHERE key {db.among}", db.numbers(keys)
    )


def is_barred(db: Database, key: int) -> bool:
    return bool(db.value("SELECT push_mark FROM pages WHERE key = ?", key) == PushMark.NEVER)


def _mark(db: Database, ids: Iterable[int], mark: PushMark) -> None:
    for chunk in chunks(ids):
        db.execute(f"UPDATE pages SET push_mark = {mark} WHERE id {db.among}", db.numbers(chunk))
