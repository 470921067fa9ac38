"""The end of a run: verdicts, the guard, and then the files."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path

from crawler.config.options import CrawlOptions
from crawler.crawl.counts import fill_in
from crawler.crawl.entries import publish_listings
from crawler.errors import SitecombError
from crawler.exporters.places import place
from crawler.i18n import _
from crawler.judge import upgrade
from crawler.judge.floods import Floods
from crawler.judge.graph import Graph
from crawler.judge.guard import LASTING_HOLD, Guard, HoldCause
from crawler.judge.listings import Listings
from crawler.judge.published_files import published_urls
from crawler.judge.set_aside import SetAside, set_aside_stand_ins, set_aside_unconfirmed
from crawler.judge.url_filter import UrlFilter
from crawler.judge.verdicts import Judge
from crawler.site.model import assess_pages
from crawler.store import (
    contents,
    dead_links,
    earlier,
    evidence,
    frontier,
    listings,
    metadata,
    pages,
    quarantine,
    results,
    runs,
    traps,
)
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.summary import Hold, Summary
from crawler.urls.site import parse_site

logger = logging.getLogger(__name__)

_DIGESTS_KEPT = 500


class NothingToListError(SitecombError):
    pass


class Conclusion:
    def __init__(
        self,
        db: Database,
        plan: Plan,
        options: CrawlOptions,
        url_filter: UrlFilter,
        stop: Stop,
        summary: Summary,
        output: Path,
    ) -> None:
        self._db, self._plan, self._options, self._url_filter = db, plan, options, url_filter
        if stop is Stop.MAX_TIME and not plan.quick and frontier.is_empty(db, quick=False):
            stop = Stop.FINISHED  # The last answers came in while it wound down.
        self._stop, self._summary, self._output = stop, summary, output
        self._is_complete = plan.sees_whole_site(stop)
        self._start_id = pages.id_of(db, plan.start) or 0
        self._floods = Floods(db, plan, options)
        self._cause: HoldCause | None = None

    def judge(self) -> None:
        """Commits the verdicts whatever becomes of the run, so that `why` can explain it."""
        db, plan, options = self._db, self._plan, self._options
        with db.transaction():
            set_aside_unconfirmed(db, plan)
            stand_ins = set_aside_stand_ins(db, plan, self._url_filter.rules)
            dead_links.settle_reports(db, plan.run_id)
            assess_pages(db, self._start_id)
            graph = Graph(db, self._start_id)
            for profile in options.profiles:
                listings.inherit(db, profile)
                Judge(db, plan, options, self._url_filter, profile).run()
                if quarantine.remain(db):
                    quarantine.hold_copies(db, profile, plan.first_new_id)
            self._floods.hold_back(graph)
            self._cause = None if options.accept_changes else self._guard(stand_ins)
            self._summary.stand_ins = stand_ins.pages
            graph.save(self._is_complete and not self._cause)
            if self._cause:
                return
            empty = [each for each in options.profiles if results.nothing_qualifies(db, each)]
            if not empty:
                # The links of a quarantined page may be a bad night's.
                if self._is_complete or not quarantine.remain(db):
                    pages.delete(db, graph.unreached())
                    traps.forget_emptied(db)
                return
            metadata.put(db, "pass", None)
        raise self._nothing_to_list(empty[0])

    def _guard(self, stand_ins: SetAside) -> HoldCause | None:
        plan, options = self._plan, self._options
        if stand_ins.hides_the_site:
            return HoldCause(Hold.CHALLENGE, stand_ins.pages)
        for profile in options.profiles:
            subfolder = place(options, profile, plan.origin, plan.origin + plan.folder)[0]
            in_files = published_urls(self._output / subfolder, options.format == "txt")
            typed = parse_site(options.site).start_urls[0]
            if cause := Guard(self._db, plan, profile, self._stop).check(in_files, typed):
                return cause
        return None

    def publish(self, state_folder: Path, extra_files: Mapping[str, bytes]) -> None:
        """Call it in a transaction: if the files cannot be written, nothing counts as published."""
        db, summary = self._db, self._summary
        if self._hold(self._cause) if self._cause else self._accept():
            rules = self._url_filter.rules
            written = publish_listings(
                db, self._plan, self._options, rules, self._output, state_folder, extra_files
            )
            summary.files, summary.saved = written.files, written.saved
            summary.txt_would_fit = written.txt_would_fit
            self._note_published()
        fill_in(summary, db, self._plan, self._options.profiles[0], self._stop)
        if self._cause:
            return
        self._floods.note_published(summary.added, self._is_complete)
        if summary.floods:
            summary.hold, summary.hold_count = Hold.FLOOD, sum(f.pages for f in summary.floods)

    def _accept(self) -> bool:
        for profile in self._options.profiles:
            published = Listings(self._db, profile, self._plan.run_id)
            published.remove()
            published.update(self._is_complete)
            published.add()
        dead_links.update(self._db, int(time.time()))
        earlier.clear(self._db)
        upgrade.note_published(self._db, self._plan.run_id, self._is_complete)
        contents.accept(self._db)
        return True

    def _hold(self, cause: HoldCause) -> bool:
        """Hold the run back, and tell whether new pages are to be published all the same."""
        db, plan, summary = self._db, self._plan, self._summary
        summary.hold, summary.hold_count, summary.hold_reason = cause[:3]
        summary.holds_in_a_row = runs.holds_in_a_row(db, plan.quick) + 1
        adds_new_pages = (
            summary.holds_in_a_row >= LASTING_HOLD and metadata.get(db, "origin") == plan.origin
        )
        if adds_new_pages:
            for profile in self._options.profiles:
                Listings(db, profile, plan.run_id).add(but_sketch=cause.sketch)
        logger.debug("Held back for %s: %d pages, %s", *cause[:3])
        # After the state was lost, a pass that takes several runs must be able to end.
        if runs.has_published(db) or self._is_complete or cause.hold is not Hold.REMOVALS:
            quarantine.cast(db)
        return adds_new_pages and results.has_added(db, plan.run_id)

    def _note_published(self) -> None:
        db, plan, profiles = self._db, self._plan, self._options.profiles
        results.keep_profiles(db, profiles)
        metadata.put(db, "origin", plan.origin)
        metadata.put(db, "folder", plan.folder)
        metadata.put(db, "profiles", profiles)
        # A txt file bears no mark of ours, and the site may still serve one from some nights ago.
        older = metadata.get(db, "published_digests") or []
        digests = [file.sha256 for file in self._summary.files if file.path.endswith(".txt")]
        metadata.put(db, "published_digests", list(dict.fromkeys(digests + older))[:_DIGESTS_KEPT])

    def _nothing_to_list(self, profile: str) -> SitecombError:
        verdict = evidence.verdict_of(self._db, profile, self._start_id)
        assert verdict
        reason, detail = verdict
        why = reason.label + (" (" + detail + ")" if detail else "")
        if detail in ("401", "403"):
            message = _(
                "Nothing to list, because the site refuses {url}: {why}. Let sitecomb through "
                "your firewall, or use --auth, --header or --user-agent."
            )
        else:
            message = _(
                "Nothing to list. The start page {url} is left out: {why}. "
                "Check the address and the options, or name more pages with --seeds."
            )
        return NothingToListError(message.format(url=self._plan.start, why=why))
