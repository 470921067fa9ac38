"""The answers that may be stand-ins, each beside the answer that it replaced."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.hashing import url_key
from crawler.store import links
from crawler.store.database import Database, Row
from crawler.store.pages import IS_LISTED, Seeded
from crawler.store.runs import LAST_DONE

CODE = "stand_in"
"""Begins the failure of such a page, and is the detail where it is a soft 404."""


class Shown(NamedTuple):
    """What an answer showed. `length` is None unless it was an HTML page.

    Until the site model has assessed an answer, its length and sketch include the template.
    """

    status: int
    reason: str | None
    detail: str | None
    target: str | None
    title: str | None
    sketch: int | None
    length: int | None
    says_unavailable: int
    blocks: bytes | None
    links: frozenset[int]


class Suspect(NamedTuple):
    id: int
    url: str
    is_listed: bool
    is_failing: bool
    now: Shown | None
    before: Shown | None
    """None unless the answer has changed since the last published run."""


_SHOWN = (
    "{0}.status, {0}.reason, {0}.detail, {0}.target, {0}.title, {0}.sketch, {0}.text_length,"
    " {0}.says_unavailable, {0}.blocks, {1}.targets"
)
_SUSPECTS = (
    f"SELECT id, url, {IS_LISTED}, failure IS NOT NULL,"
    f" {_SHOWN.format('a', 'links')}, {_SHOWN.format('e', 'p')} FROM pages"
    " LEFT JOIN answers a ON a.page_id = id LEFT JOIN links ON links.page_id = id"
    " LEFT JOIN earlier_answers e ON e.page_id = id LEFT JOIN earlier_pages p ON p.page_id = id"
)
_UNPUBLISHED = f"pages.quarantined = 0 AND checked_run > {LAST_DONE}"


def _shown(row: Row) -> Shown | None:
    *columns, targets = row
    return Shown._make([*columns, frozenset(links.unpack(targets or b""))]) if row[0] else None


def _suspects(db: Database, condition: str, *values: object) -> Iterator[Suspect]:
    width = len(Shown._fields)
    for id, url, is_listed, is_failing, *both in db.stream(
        f"{_SUSPECTS} WHERE {condition}", *values
    ):
        now, before = _shown(tuple(both[:width])), _shown(tuple(both[width:]))
        yield Suspect(id, url, is_listed, is_failing, now, before)


def changed(db: Database) -> Iterator[Suspect]:
    """The pages that answer 200 and differ from what they were."""
    return _suspects(
        db,
        f"id IN (SELECT page_id FROM earlier_answers) AND {_UNPUBLISHED} AND a.status = 200"
        " AND coalesce(a.reason, '') <> 'redirect'",
    )


def first_answers(db: Database, says_at_least: int, sketches: Iterable[int]) -> Iterator[Suspect]:
    """Pages with no earlier answer to compare, whose words or sketch are a stand-in's."""
    return _suspects(
        db,
        "id IN (SELECT page_id FROM answers WHERE unassessed > 0"
        f" AND (says_unavailable >= ? OR sketch {db.among})) AND {_UNPUBLISHED}"
        " AND e.page_id IS NULL AND a.text_length IS NOT NULL"
        f" AND coalesce(a.reason, '') <> 'redirect' AND NOT {IS_LISTED}",
        *(says_at_least, db.numbers(sketches)),
    )


def redirects(db: Database, new_from_id: int | None) -> Iterator[Suspect]:
    """Pages that have begun to redirect, and perhaps the new addresses that do."""
    which = "SELECT page_id FROM earlier_answers"
    if new_from_id is not None:
        which += f" UNION SELECT id FROM pages WHERE id >= {new_from_id:d}"
    return _suspects(db, f"id IN ({which}) AND {_UNPUBLISHED} AND a.reason = 'redirect'")


def at(db: Database, url: str) -> Suspect | None:
    return next(iter(list(_suspects(db, "key = ?", url_key(url)))), None)


def listed_blocks(db: Database, title: str | None) -> Iterator[bytes]:
    """What the listed pages with this title showed when they were last published."""
    rows = db.stream(
        "SELECT coalesce(e.blocks, a.blocks) FROM answers a JOIN pages ON id = a.page_id"
        " LEFT JOIN earlier_answers e ON e.page_id = id"
        f" WHERE coalesce(e.title, a.title) = ? AND {IS_LISTED}",
        title,
    )
    return (blocks for (blocks,) in rows if blocks)


def forget_first_answers(db: Database, ids: Collection[int]) -> None:
    """So that the next answer of such a page is taken as its first."""
    db.execute(
        f"DELETE FROM answers WHERE page_id {db.among}"
        " AND page_id NOT IN (SELECT page_id FROM earlier_answers)",
        db.numbers(ids),
    )


def earlier_links(db: Database, ids: Collection[int]) -> Iterator[int]:
    query = f"SELECT targets FROM earlier_pages WHERE targets IS NOT NULL AND page_id {db.among}"
    for chunk in chunks(ids):
        for targets in db.column(query, db.numbers(chunk)):
            yield from links.unpack(targets)


def _those(db: Database, condition: str, ids: Iterable[int]) -> set[int]:
    query = f"SELECT id FROM pages WHERE id {db.among} AND {condition}"
    return {id for chunk in chunks(ids) for id in db.column(query, db.numbers(chunk))}


def named(db: Database, ids: Iterable[int]) -> set[int]:
    """Those that need no link: seeds, and what the site's own sitemap names."""
    return _those(db, f"(seeded <> {Seeded.NO} OR coalesce(sitemap_id, feed_id) IS NOT NULL)", ids)


def listed(db: Database, ids: Iterable[int]) -> set[int]:
    return _those(db, IS_LISTED, ids)


def orphans(db: Database, ids: Iterable[int]) -> set[int]:
    """Those to which no path led after the last complete pass."""
    return _those(db, "id IN (SELECT page_id FROM link_depths WHERE depth IS NULL)", ids)


def lists(db: Database, ids: Iterable[int]) -> set[int]:
    """Those through which other pages are reached."""
    return _those(db, "id IN (SELECT page_id FROM link_depths WHERE fanout > 0)", ids)


def any_list_unread(db: Database, since_run: int) -> bool:
    query = (
        "SELECT 1 FROM link_depths JOIN pages ON id = link_depths.page_id"
        " JOIN answers ON answers.page_id = id WHERE fanout > 0 AND reason IS NULL"
        " AND (checked_run < ? OR failure IS NOT NULL OR quarantined = 1) LIMIT 1"
    )
    return db.row(query, since_run) is not None


def were_no_pages(db: Database, ids: Iterable[int]) -> set[int]:
    condition = "EXISTS (SELECT 1 FROM earlier_answers WHERE page_id = id AND status <> 200)"
    return _those(db, condition, ids)


def descriptions(db: Database, ids: Collection[int]) -> dict[int, str]:
    """The target, the title or the type of what each page gave."""
    query = (
        "SELECT page_id, coalesce(CASE WHEN reason = 'redirect' THEN target END, title, detail, '')"
        f" FROM answers WHERE page_id {db.among}"
    )
    return dict(db.rows(query, db.numbers(ids)))


def make_soft_404(db: Database, ids: Collection[int]) -> None:
    """Without validators, so that the next run compares the page anew."""
    db.execute(
        "UPDATE answers SET status = 200, reason = 'soft_404', detail = ?, target = NULL,"
        f" etag = NULL, last_modified = NULL, body_hash = NULL"
        f" WHERE page_id {db.among}",
        *(CODE, db.numbers(ids)),
    )
    links.save(db, dict.fromkeys(ids, ()))
