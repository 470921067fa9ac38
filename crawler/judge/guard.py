"""Holds back a run whose result looks wrong, so that a bad night never replaces a good sitemap."""

from typing import NamedTuple

from crawler.reasons import Reason
from crawler.store import guard, metadata
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.summary import Hold

_LEAST_PAGES = 10
_MOST_REMOVED = 0.2
_LEAST_SAMPLE = 4
_NEAR_EMPTY = 400
"""Characters of text."""


class HoldCause(NamedTuple):
    hold: Hold
    pages: int
    reason: str | None = None
    sketch: int | None = None
    """Of the page that stands in for the real ones: a challenge, or a notice they redirect to."""


class Guard:
    """A run that saw part of the site is judged on that part, or it could wear the files away."""

    def __init__(self, db: Database, plan: Plan, profile: str, stop: Stop) -> None:
        self._db, self._plan, self._profile, self._stop = db, plan, profile, stop
        self._is_whole = plan.sees_whole_site(stop)
        self._checks = guard.checks_of_published(db, profile, plan.run_id)
        self._published = self._checks.pages

    def check(self) -> HoldCause | None:
        return self._app_shell() or self._failures() or self._challenge() or self._removals()

    def _app_shell(self) -> HoldCause | None:
        shell = guard.start_is_shell(self._db)
        return HoldCause(Hold.APP_SHELL, 1, Reason.APP_SHELL) if shell else None

    def _failures(self) -> HoldCause | None:
        db, run_id = self._db, self._plan.run_id
        _, checked, failed = self._checks if self._published else guard.checks_of_run(db, run_id)
        is_enough = failed >= _LEAST_PAGES or (self._is_whole and self._published)
        if self._stop is not Stop.GAVE_UP and not (is_enough and 2 * failed > checked):
            return None
        causes = guard.failures(db, run_id)
        if self._stop is Stop.GAVE_UP:
            failed = sum(causes.values())
        return HoldCause(Hold.FAILURES, failed, next(iter(causes), None))

    def _challenge(self) -> HoldCause | None:
        """One near-empty page in the place of most: the same content, or the same but for a token.

        Real pages may also differ only in their numbers, so those count once they replace others.
        """
        since_run = 0 if self._is_whole else self._plan.run_id
        read = guard.pages_read(self._db, self._profile, since_run)
        for alike in guard.alike_pages(self._db, self._profile, since_run, _NEAR_EMPTY):
            if alike.pages >= _LEAST_PAGES and 2 * alike.pages > read:
                return HoldCause(Hold.CHALLENGE, alike.pages, sketch=alike.sketch)
        return None

    def _removals(self) -> HoldCause | None:
        if (
            self._published >= _LEAST_PAGES
            and metadata.get(self._db, "origin") != self._plan.origin
        ):
            return HoldCause(Hold.REMOVALS, self._published, Reason.OUT_OF_SCOPE)
        reasons = guard.removals(self._db, self._profile)
        removed = sum(reasons.values())
        if _are_too_many(removed, self._published) or (removed and self._sample_looks_bad()):
            return HoldCause(Hold.REMOVALS, removed, next(iter(reasons)), self._notice())
        return None

    def _sample_looks_bad(self) -> bool:
        """Whether the whole site would be held if it were like the part that was seen."""
        if self._is_whole:
            return False
        plan = self._plan
        # Lists are read in every quick run, so they would outweigh the articles.
        since_run = plan.run_id if plan.quick else metadata.get(self._db, "pass_began")
        samples = guard.samples(self._db, self._profile, since_run)
        seen, gone = next((sample for sample in samples if sample.seen >= _LEAST_SAMPLE), (0, 0))
        is_most = 2 * gone > seen and gone * self._published >= _LEAST_PAGES * seen
        return is_most or _are_too_many(gone, seen)

    def _notice(self) -> int | None:
        """The sketch of the one page that many published URLs now redirect to."""
        target = guard.commonest_target(self._db, self._profile)
        return target.sketch if target and target.pages > _LEAST_SAMPLE else None


def _are_too_many(removed: int, among: int) -> bool:
    return removed >= _LEAST_PAGES and removed > _MOST_REMOVED * among
