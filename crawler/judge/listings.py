"""Brings what is published into line with the verdicts. A held run never gets here."""

import time
from array import array
from collections.abc import Iterator
from functools import cached_property

from crawler.chunks import chunks
from crawler.clock import DAY
from crawler.judge.lastmod import Dating, Times, first_dating, next_dating, was_rebuilt
from crawler.store import pages
from crawler.store.database import Database, Row
from crawler.store.link_depths import HUB_FANOUT
from crawler.store.pages import Rendered, Seeded

_ORPHAN_DEPTH = 99
_LEAST_REPLACED = 4
_REMOVALS_KEPT = 90 * DAY
_QUALIFIES = "NOT EXISTS (SELECT 1 FROM verdicts WHERE profile = ? AND verdicts.page_id = id)"
_IS_ARTICLE = (
    f"CASE WHEN seeded <> {Seeded.START}"
    f" AND (answers.article = 1 OR coalesce(fanout, 0) < {HUB_FANOUT})"
    " THEN 1 ELSE 0 END"
)
_PAGE = (
    "pages JOIN answers ON answers.page_id = id LEFT JOIN link_depths ON link_depths.page_id = id"
)
_TIMES = "answered_at, modified, header_time, published"


def inherit(db: Database, profile: str) -> None:
    """A profile that is new to the site starts from what another published, dates and all."""
    other = db.value("SELECT profile FROM listings LIMIT 1")
    if other and not db.row("SELECT 1 FROM listings WHERE profile = ? LIMIT 1", profile):
        db.execute(
            "INSERT INTO listings SELECT ?, page_id, run, first_depth, depth, article, lastmod,"
            " lastmod_source, change_interval, changed_at, changed_run, fingerprint, stated,"
            " rendered, device, extras FROM listings WHERE profile = ?",
            *(profile, other),
        )


class Listings:
    def __init__(self, db: Database, profile: str, run_id: int) -> None:
        self._db, self._profile, self._run_id = db, profile, run_id

    @cached_property
    def _is_rebuilt(self) -> bool:
        return was_rebuilt(self._db)

    def remove(self) -> None:
        db, now = self._db, int(time.time())
        db.execute(
            "INSERT INTO removals SELECT profile, key, url, ?, ?, reason FROM verdicts"
            " JOIN listings USING (profile, page_id) JOIN pages ON id = page_id WHERE profile = ?"
            " ON CONFLICT (profile, key) DO UPDATE SET run = excluded.run,"
            " removed_at = excluded.removed_at, reason = excluded.reason",
            *(self._run_id, now, self._profile),
        )
        db.execute(
            "DELETE FROM listings WHERE profile = ? AND page_id IN"
            " (SELECT page_id FROM verdicts WHERE profile = ?)",
            *(self._profile, self._profile),
        )
        db.execute("DELETE FROM removals WHERE removed_at < ?", now - _REMOVALS_KEPT)

    def add(self, but_sketch: int | None = None) -> None:
        """All that qualify, but for the pages with that sketch and those found through them."""
        is_new = "NOT EXISTS (SELECT 1 FROM listings WHERE profile = ? AND listings.page_id = id)"
        found = self._pages(
            f"SELECT id FROM pages WHERE {_QUALIFIES} AND {is_new} AND NOT EXISTS"
            " (SELECT 1 FROM link_depths JOIN answers ON answers.page_id = parent_id"
            " WHERE link_depths.page_id = id AND sketch = ?)",
            (self._profile, self._profile, but_sketch),
            f"SELECT id, coalesce(depth, {_ORPHAN_DEPTH}), {_IS_ARTICLE}, sketch, fingerprint,"
            f" rendered, device, extras, {_TIMES} FROM {_PAGE} WHERE id {self._db.among}",
        )
        for rows in found:
            self._db.execute_many(
                f"INSERT INTO listings VALUES ({', '.join('?' * 16)})",
                [self._new_row(row) for row in rows if row[3] != but_sketch],
            )

    def _new_row(self, row: Row) -> Row:
        id, depth, article, _sketch, fingerprint, rendered, device, extras, *rest = row
        times, run = Times(*rest), self._run_id
        dating = first_dating(times, self._is_rebuilt)
        place = (self._profile, id, run, depth, depth, article)
        return (*place, *dating, run, fingerprint, times.stated, rendered, device, extras)

    def update(self, is_complete: bool) -> None:
        """Move the dates of pages that changed. Depths wait for a complete pass."""
        depth = "coalesce(link_depths.depth, listings.depth)" if is_complete else "listings.depth"
        listed = f"{_PAGE} JOIN listings ON profile = ? AND listings.page_id = id"
        # One text in the place of several is a firewall's or an error's, and no edit of theirs.
        stand_ins = (
            f"SELECT answers.fingerprint FROM {listed}"
            " WHERE answers.fingerprint <> listings.fingerprint GROUP BY answers.fingerprint"
            f" HAVING count(DISTINCT listings.fingerprint) >= {_LEAST_REPLACED}"
        )
        found = self._pages(
            f"SELECT id FROM {listed} WHERE quarantined = 0 AND answers.fingerprint IS NOT NULL AND"
            f" answers.fingerprint NOT IN ({stand_ins}) AND"
            f" (answers.fingerprint <> listings.fingerprint OR {depth} <> listings.depth"
            " OR coalesce(modified, published, 0) <> coalesce(stated, 0)"
            " OR answers.rendered <> listings.rendered"
            " OR coalesce(answers.device, '') <> coalesce(listings.device, '')"
            " OR coalesce(answers.extras, '') <> coalesce(listings.extras, ''))",
            (self._profile, self._profile),
            "SELECT lastmod, lastmod_source, change_interval, changed_at, changed_run, stated,"
            " answers.fingerprint <> listings.fingerprint"
            f" AND (answers.rendered = {Rendered.NO}) = (listings.rendered = {Rendered.NO}),"
            f" {_TIMES}, answers.fingerprint, answers.rendered, answers.device, answers.extras,"
            f" {depth}, id FROM {listed} WHERE id {self._db.among}",
            self._profile,
        )
        for rows in found:
            self._db.execute_many(
                "UPDATE listings SET lastmod = ?, lastmod_source = ?, change_interval = ?,"
                " changed_at = ?, changed_run = ?, stated = ?, fingerprint = ?, rendered = ?,"
                " device = ?, extras = ?, depth = ? WHERE page_id = ? AND profile = ?",
                map(self._changed_row, rows),
            )

    def _changed_row(self, row: Row) -> Row:
        old, times = Dating(*row[:4]), Times(*row[7:11])
        changed_run, stated, content_changed = row[4:7]
        new = old
        if content_changed or times.stated != stated:
            new = next_dating(old, times, self._is_rebuilt, content_changed)
        changed_run = changed_run if new is old else self._run_id
        return (*new, changed_run, times.stated, *row[11:], self._profile)

    def _pages(self, which: str, values: Row, what: str, *more: object) -> Iterator[list[Row]]:
        """The ids are read first, because the caller writes to a table that `which` reads."""
        ids = array("I", (id for (id,) in self._db.stream(which, *values)))
        for chunk in chunks(ids):
            yield self._db.rows(what, *more, self._db.numbers(chunk))


def update_dead_links(db: Database) -> None:
    """The recorder has asked twice wherever a 404 or 410 makes a new dead link."""
    believed = "SELECT id FROM answers JOIN pages ON id = page_id WHERE quarantined = 0"
    db.execute(
        f"INSERT INTO dead_links SELECT id, ? FROM pages WHERE id IN ({believed}"
        f" AND reason = 'not_found' AND {pages.WAS_ADVERTISED}) ON CONFLICT DO NOTHING",
        int(time.time()),
    )
    db.execute(
        "DELETE FROM dead_links WHERE page_id IN"
        " (SELECT page_id FROM verdicts WHERE reason = 'out_of_scope')"
    )
    # A redirect is an answer too: calling it dead would throw away what the old address earned.
    db.execute(
        "DELETE FROM dead_links WHERE EXISTS (SELECT 1 FROM answers JOIN pages ON id = page_id"
        " WHERE id = dead_links.page_id AND quarantined = 0"
        " AND (status = 200 OR reason = 'redirect') AND coalesce(reason, '') <> 'soft_404')"
    )
