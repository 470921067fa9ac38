"""Brings what is published into line with the verdicts."""

import time
from functools import cached_property
from typing import Any

from crawler.clock import DAY
from crawler.judge.lastmod import NEXT_NIGHT, Dater, was_rebuilt
from crawler.site.dates import learn_date_slots
from crawler.store import listings
from crawler.store.database import Database
from crawler.store.listings import ListingRow, PageState

_ORPHAN_DEPTH = 99
_REMOVALS_KEPT = 90 * DAY


class Listings:
    def __init__(self, db: Database, profile: str, run_id: int) -> None:
        self._db, self._profile, self._run_id = db, profile, run_id

    @cached_property
    def _dater(self) -> Dater:
        db = self._db
        is_rebuilt = was_rebuilt(listings.count_read_pages(db), listings.header_times(db))
        return Dater(learn_date_slots(db, self._profile), is_rebuilt)

    def remove(self) -> None:
        now = int(time.time())
        listings.remove_excluded(self._db, self._profile, self._run_id, now)
        listings.forget_removals(self._db, before=now - _REMOVALS_KEPT)

    def add(self, but_sketch: int | None = None) -> None:
        """All that qualify, but for the pages with that sketch and those found through them."""
        for found in listings.unlisted(self._db, self._profile, but_sketch):
            listings.save(self._db, self._profile, map(self._new, found))

    def update(self, is_complete: bool) -> None:
        """Move the dates of pages that changed. Depths wait for a complete pass."""
        self._correct_future_times()
        for found in listings.outdated(self._db, self._profile, with_depths=is_complete):
            rows = ((old, self._updated(old, page, is_complete)) for old, page in found)
            listings.save(self._db, self._profile, (new for old, new in rows if new != old))

    def _new(self, page: PageState) -> ListingRow:
        depth = _ORPHAN_DEPTH if page.depth is None else page.depth
        listing = ListingRow(
            page_id=page.page_id,
            run=self._run_id,
            first_depth=depth,
            depth=depth,
            changed_at=page.answered_at,
            changed_run=self._run_id,
            **_copied_from(page),
        )
        return self._dater.first(listing, page)

    def _updated(self, listing: ListingRow, page: PageState, is_complete: bool) -> ListingRow:
        if is_complete and page.depth is not None:
            listing = listing._replace(depth=page.depth)
        return self._dater.again(listing, page, self._run_id)._replace(**_copied_from(page))

    def _correct_future_times(self) -> None:
        """A clock that went back may itself be the wrong one, so it must last into a second night.

        Until then the files leave out the dates that lie in the future.
        """
        now = int(time.time())
        since = listings.clock_set_back_at(self._db, now)
        if since is not None and now - since >= NEXT_NIGHT:
            listings.correct_future_times(self._db, self._profile, now, instead=since)


def _copied_from(page: PageState) -> dict[str, Any]:
    return {
        "article": page.article,
        "rendered": page.rendered,
        "device": page.device,
        "extras": page.extras,
        "dates": page.dates,
        "header_time": page.header_time,
        "sitemap_time": page.sitemap_time,
    }
