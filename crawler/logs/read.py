"""One reading of a site's logs into its state."""

import logging
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from glob import glob
from pathlib import Path

from crawler.clock import DAY
from crawler.hashing import hash64
from crawler.i18n import _
from crawler.logs.addresses import SiteAddresses, as_stored, family_of_page
from crawler.logs.files import Bookmark, LogFile
from crawler.logs.formats import ID_BITS, Hit
from crawler.logs.old_addresses import report_missing
from crawler.logs.site import CrawledSite
from crawler.logs.verify import Verifier
from crawler.store import log_reading, visits
from crawler.store.log_reading import Claim
from crawler.store.visits import Totals, UrlTally

logger = logging.getLogger(__name__)

_BATCH, _BATCH_BYTES = 20_000, 1 << 22
_MOST_PENDING = 100_000
_PENDING_KEPT = 7 * DAY


@dataclass
class Reading:
    """Counts are of what was new in the files."""

    files: int = 0
    lines: int = 0
    bad_lines: int = 0
    new_visits: int = 0
    other_sites: int = 0
    """Spiders' lines for another host or folder."""
    unverified: int = 0
    """Lines with a spider's name from an address that is not its engine's."""
    pending: int = 0
    """Visits of this reading or an earlier one that wait for DNS."""
    missing: int = 0
    """Addresses that the next crawl will check for the dead links."""
    errors: list[str] = field(default_factory=list)
    """A file that cannot be read does not stop the others."""


def read_logs(site: CrawledSite, patterns: Iterable[Path], trust_agent: bool) -> Reading:
    """The caller holds the site's lock for logs."""
    return _LogReader(site, trust_agent).read(patterns)


class _LogReader:
    def __init__(self, site: CrawledSite, trust_agent: bool) -> None:
        self._site, self._db = site, site.db
        self._addresses = SiteAddresses(site)
        self._verifier = None if trust_agent else Verifier(site.db)
        self._reading = Reading()
        self._now = int(time.time())
        # Under other settings other lines count, so each has bookmarks of its own.
        self._settings = f"{trust_agent} {site.plan.origin} {site.url_filter.rules.options_hash}"
        self._bookmarks: dict[int, Bookmark] = {}
        self._any_accepted = False
        self._last_refused_at = 0
        self._pending_room = 0

    def read(self, patterns: Iterable[Path]) -> Reading:
        db, reading = self._db, self._reading
        refused = self._settle_pending()
        self._pending_room = _MOST_PENDING - log_reading.count_pending(db)
        for path in self._files(patterns):
            self._read_file(path)

        # A resolver that confirms nobody may be lying, so its refusals are not final.
        is_final = self._any_accepted or not reading.unverified
        with db.transaction():
            if self._verifier:
                self._verifier.save(believe_refusals=is_final)
                if self._verifier.is_working and self._any_accepted:
                    log_reading.drop_pending_before(db, self._now - _PENDING_KEPT)
            if is_final:
                log_reading.drop_pending(db, refused)
                bookmarks = {key: mark.to_json() for key, mark in self._bookmarks.items()}
                log_reading.save_bookmarks(db, bookmarks, self._now)
            log_reading.note_refusal(db, self._last_refused_at if self._verifier else None)
            if reading.new_visits:
                visits.trim(db)
        reading.pending = log_reading.count_pending(db) + max(0, -self._pending_room)
        reading.missing = report_missing(db, self._site.url_filter)
        return reading

    def _files(self, patterns: Iterable[Path]) -> list[Path]:
        found: dict[Path, None] = {}
        for pattern in patterns:
            names = [] if os.path.lexists(pattern) else glob(str(pattern), recursive=True)  # noqa: PTH207
            files = [path for path in map(Path, sorted(names)) if not os.path.isdir(path)]  # noqa: PTH112
            if not files and "*" in str(pattern):
                message = _("No log matches {pattern}. Check it, and the folder's permissions.")
                self._reading.errors.append(message.format(pattern=pattern))
            else:
                found |= dict.fromkeys(files or [pattern])
        return list(found)

    def _read_file(self, path: Path) -> None:
        log, room = LogFile(path, self._find_bookmark), self._pending_room
        for hits in _batches(log.hits()):
            self._take(self._claims(hits))
        self._reading.lines += log.parser.good_lines + log.parser.bad_lines
        self._reading.bad_lines += log.parser.bad_lines
        logger.debug("Read %s up to byte %d", path, log.bookmark.offset)
        if log.error:
            self._reading.errors.append(log.error)
            return
        self._reading.files += 1
        # Lines that found no room to wait for DNS are read again.
        if log.key is not None and self._pending_room >= min(room, 0):
            self._bookmarks[self._bookmark_key(log.key)] = log.bookmark

    def _bookmark_key(self, file_key: int) -> int:
        return hash64(f"{file_key} {self._settings}".encode())

    def _find_bookmark(self, file_key: int) -> Bookmark | None:
        stored = log_reading.bookmark(self._db, self._bookmark_key(file_key))
        return Bookmark.from_json(stored) if stored else None

    def _claims(self, hits: list[Hit]) -> list[Claim]:
        url_of = self._addresses.url_of
        claims = [
            Claim(id, engine, address, url, status)
            for id, engine, address, host, target, status in hits
            if (url := url_of(host, target)) is not None
        ]
        self._reading.other_sites += len(hits) - len(claims)
        return claims

    def _take(self, claims: list[Claim]) -> None:
        accepted, waiting = self._verified(claims)
        with self._db.transaction():
            self._count(accepted)
            waiting = log_reading.not_pending(self._db, waiting)
            log_reading.add_pending(self._db, waiting[: max(0, self._pending_room)], self._now)
        self._pending_room -= len(waiting)

    def _settle_pending(self) -> set[int]:
        """Count the waiting visits that DNS now confirms. Return the ids of those it refuses."""
        after, refused = 0, set[int]()
        while claims := log_reading.pending(self._db, after, _BATCH // 4):
            accepted, waiting = self._verified(claims)
            with self._db.transaction():
                self._count(accepted)
                log_reading.drop_pending(self._db, [claim.id for claim in accepted])
            refused.update(claim.id for claim in set(claims).difference(accepted, waiting))
            after = claims[-1].id
        return refused

    def _verified(self, claims: list[Claim]) -> tuple[list[Claim], list[Claim]]:
        """Those that are true, and those that DNS has yet to answer for."""
        if self._verifier is None:
            return claims, []
        owners = self._verifier.owners({claim.address for claim in claims})
        accepted, waiting = [], []
        for claim in claims:
            owner = owners[claim.address]
            if owner == claim.engine:
                accepted.append(claim)
            elif owner is None:
                waiting.append(claim)
            else:
                self._reading.unverified += 1
                self._last_refused_at = max(self._last_refused_at, claim.id >> ID_BITS)
        self._any_accepted |= bool(accepted)
        return accepted, waiting

    def _count(self, claims: list[Claim]) -> None:
        by_id = {claim.id: claim for claim in claims}
        new = [by_id[id] for id in visits.add_new_ids(self._db, by_id)]
        self._reading.new_visits += len(new)
        respelled = as_stored(self._db, {claim.url for claim in new})
        tallies: dict[tuple[str, str], UrlTally] = {}
        totals: dict[str, Totals] = {}
        for id, engine, _address, url, status in new:
            moment = id >> ID_BITS
            if (total := totals.get(engine)) is None:
                total = totals[engine] = Totals(engine, 0, 0, moment, moment)
            total.visits += 1
            total.errors += status >= 400
            total.last_visit_at = moment
            if not url:
                continue
            url = respelled.get(url, url)
            if (tally := tallies.get((engine, url))) is None:
                tally = UrlTally(engine, url, family_of_page(url), 0, moment, moment, status, None)
                tallies[engine, url] = tally
            tally.visits += 1
            if moment > tally.last_visit_at or status < tally.last_status:
                tally.last_visit_at, tally.last_status = moment, status
            if status in (200, 304):
                tally.fetched_at = moment
        visits.add(self._db, totals.values(), tallies.values(), self._verifier is not None)


def _batches(blocks: Iterable[list[Hit]]) -> Iterator[list[Hit]]:
    batch: list[Hit] = []
    size = 0
    for hits in blocks:
        batch += hits
        size += sum(len(hit.target) + len(hit.address) + len(hit.host) for hit in hits)
        if len(batch) >= _BATCH or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
