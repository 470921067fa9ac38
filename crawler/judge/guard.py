"""Holds back a run whose result looks wrong, so that a bad night never replaces a good sitemap."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.judge import upgrade
from crawler.reasons import Reason
from crawler.store import guard, metadata, runs, stand_ins
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.summary import Hold
from crawler.urls.site import same_host, target_of

LASTING_HOLD = 3
"""From this hold in a row, sound new pages are published."""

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
    """Of the page that most have become, or redirect to. It is no sound new page."""


class Guard:
    """A run that saw part of the site is judged on that part, or it could wear the files away."""

    def __init__(self, db: Database, plan: Plan, profile: str, stop: Stop) -> None:
        self._db, self._plan, self._profile, self._stop = db, plan, profile, stop
        self._is_whole = plan.sees_whole_site(stop)
        self._checks = guard.checks_of_published(db, profile, plan.run_id)
        self._published = self._checks.pages

    def check(self, in_files: Iterable[str], typed_site: str) -> HoldCause | None:
        """`in_files` are the URLs in the output folder, read only if the state has no listings."""
        if cause := self._app_shell() or self._failures() or self._challenge():
            return cause
        return self._removals() if self._published else self._lost_from(in_files, typed_site)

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
        replaced = sum(count for cause, count in causes.items() if cause.startswith(stand_ins.CODE))
        if 2 * replaced > failed:
            return HoldCause(Hold.CHALLENGE, replaced)
        return HoldCause(Hold.FAILURES, failed, next(iter(causes), None))

    def _challenge(self) -> HoldCause | None:
        """Most pages are one near-empty page, which no earlier answers showed to be a stand-in."""
        since_run = 0 if self._is_whole else self._plan.run_id
        alike = guard.most_alike(self._db, self._profile, since_run, _NEAR_EMPTY, _LEAST_PAGES)
        if alike and 2 * alike.pages > guard.pages_read(self._db, self._profile, since_run):
            return HoldCause(Hold.CHALLENGE, alike.pages, sketch=alike.sketch)
        return None

    def _removals(self) -> HoldCause | None:
        db, plan = self._db, self._plan
        if self._published >= _LEAST_PAGES and metadata.get(db, "origin") != plan.origin:
            return HoldCause(Hold.REMOVALS, self._published, Reason.OUT_OF_SCOPE)
        if not (reasons := Counter(guard.removals(db, self._profile))):
            return None
        has_lasted = runs.holds_in_a_row(db, plan.quick) + 1 >= LASTING_HOLD
        junk = upgrade.junk(db, self._profile, has_lasted)
        reasons -= junk
        removed, published = reasons.total(), self._published - junk.total()
        if (
            are_too_many(removed, published)
            or self._loses_most(reasons, published)
            or (removed and self._sample_looks_bad(junk))
        ):
            return HoldCause(Hold.REMOVALS, removed, reasons.most_common(1)[0][0], self._notice())
        return None

    def _loses_most(self, reasons: Counter[str], published: int) -> bool:
        """For a small site. A page that has moved, or that the user leaves out, is not lost."""
        lost = sum(count for reason, count in reasons.items() if not Reason(reason).is_chosen)
        return (
            2 * lost > published and 2 * (lost - guard.moved(self._db, self._profile)) > published
        )

    def _sample_looks_bad(self, junk: Counter[str]) -> bool:
        """Whether the whole site would be held if it were like the part that was seen."""
        if self._is_whole:
            return False
        db, plan = self._db, self._plan
        # Lists are read in every quick run, so they would outweigh the articles.
        since_run = plan.run_id if plan.quick else metadata.get(db, "pass_began")
        samples = guard.samples(db, self._profile, since_run, but_reasons=list(+junk))
        seen, gone = next((sample for sample in samples if sample.seen >= _LEAST_SAMPLE), (0, 0))
        is_most = 2 * gone > seen and gone * self._published >= _LEAST_PAGES * seen
        return is_most or are_too_many(gone, seen)

    def _notice(self) -> int | None:
        """The sketch of the one page that many published URLs now redirect to."""
        target = guard.commonest_target(self._db, self._profile)
        return target.sketch if target and target.pages > _LEAST_SAMPLE else None

    def _lost_from(self, in_files: Iterable[str], typed_site: str) -> HoldCause | None:
        origin, published, reasons = self._plan.origin, 0, Counter[str]()
        own = (url for url in in_files if same_host(url, origin) or same_host(url, typed_site))
        for chunk in chunks(origin + target_of(url) for url in own):
            published += len(chunk)
            reasons.update(guard.reasons_against(self._db, self._profile, chunk))
        if are_too_many(reasons.total(), published) or self._loses_most(reasons, published):
            return HoldCause(Hold.REMOVALS, reasons.total(), reasons.most_common(1)[0][0])
        return None


def are_too_many(removed: int, among: int) -> bool:
    return removed >= _LEAST_PAGES and removed > _MOST_REMOVED * among
