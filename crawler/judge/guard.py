"""Holds back a run whose result looks wrong, so that a bad night never replaces a good sitemap."""

from collections import Counter
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.reasons import Reason
from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.pages import Seeded
from crawler.store.plan import Plan
from crawler.store.runs import Stop
from crawler.summary import Hold

_LEAST_PAGES = 10
_MOST_REMOVED = 0.2
_LEAST_SAMPLE = 4
_NEAR_EMPTY = 400
"""Characters of text."""

_READ = (
    "FROM answers JOIN pages ON id = answers.page_id"
    " LEFT JOIN verdicts ON verdicts.profile = ? AND verdicts.page_id = id"
    " LEFT JOIN listings ON listings.profile = ? AND listings.page_id = id"
    " WHERE answers.fingerprint IS NOT NULL AND quarantined = 0 AND checked_run >= ?"
    " AND coalesce(verdicts.reason, '') NOT IN ('trap', 'soft_404', 'canonical')"
)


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
        self._published, self._checked, self._failed = db.rows(
            "SELECT count(*), count(CASE WHEN checked_run = ? THEN 1 END),"
            " count(CASE WHEN checked_run = ? AND failing_since > 0 THEN 1 END)"
            " FROM listings JOIN pages ON id = page_id WHERE profile = ?",
            *(plan.run_id, plan.run_id, profile),
        )[0]

    def check(self) -> HoldCause | None:
        return self._app_shell() or self._failures() or self._challenge() or self._removals()

    def _app_shell(self) -> HoldCause | None:
        shell = self._db.row(
            "SELECT 1 FROM pages JOIN answers ON page_id = id"
            f" WHERE seeded = {Seeded.START} AND reason = ?",
            Reason.APP_SHELL.value,
        )
        return HoldCause(Hold.APP_SHELL, 1, Reason.APP_SHELL) if shell else None

    def _failures(self) -> HoldCause | None:
        db, run_id = self._db, self._plan.run_id
        failed, checked = self._failed, self._checked
        if not self._published:
            query = "SELECT count(failing_since), count(*) FROM pages WHERE checked_run = ?"
            failed, checked = db.rows(query, run_id)[0]
        is_enough = failed >= _LEAST_PAGES or (self._is_whole and self._published)
        if self._stop is not Stop.GAVE_UP and not (is_enough and 2 * failed > checked):
            return None
        # A run that gave up leaves pages that were still to be tried again.
        causes = db.rows(
            "SELECT failure, count(*) FROM pages WHERE failure IS NOT NULL AND (checked_run = ?"
            " OR id IN (SELECT page_id FROM frontier WHERE tries > 0))"
            " GROUP BY failure ORDER BY count(*) DESC, failure",
            run_id,
        )
        if self._stop is Stop.GAVE_UP:
            failed = sum(count for _, count in causes)
        return HoldCause(Hold.FAILURES, failed, causes[0][0] if causes else None)

    def _challenge(self) -> HoldCause | None:
        """One near-empty page in the place of most: the same content, or the same but for a token.

        Real pages may also differ only in their numbers, so those count once they replace others.
        """
        values = (self._profile, self._profile, 0 if self._is_whole else self._plan.run_id)
        read = self._db.value(f"SELECT count(*) {_READ}", *values)
        targets = "(SELECT targets FROM links WHERE links.page_id = id)"
        replaces = "AND answers.fingerprint <> listings.fingerprint"
        for counted, likeness, condition in (
            ("*", f"answers.fingerprint, {targets}", ""),
            ("DISTINCT listings.fingerprint", "answers.fingerprint", replaces),
            ("*", "sketch", f"{replaces} AND length({targets}) = 0"),
        ):
            row = self._db.row(
                f"SELECT count({counted}), min(sketch) {_READ} AND text_length < {_NEAR_EMPTY}"
                f" {condition} GROUP BY {likeness} ORDER BY 1 DESC LIMIT 1",
                *values,
            )
            if row and row[0] >= _LEAST_PAGES and 2 * row[0] > read:
                return HoldCause(Hold.CHALLENGE, row[0], sketch=row[1])
        return None

    def _removals(self) -> HoldCause | None:
        if (
            self._published >= _LEAST_PAGES
            and metadata.get(self._db, "origin") != self._plan.origin
        ):
            return HoldCause(Hold.REMOVALS, self._published, Reason.OUT_OF_SCOPE)
        rows = self._db.rows(
            "SELECT reason, count(*) FROM verdicts JOIN listings USING (profile, page_id)"
            " WHERE profile = ? GROUP BY reason ORDER BY count(*) DESC, reason",
            self._profile,
        )
        removed = sum(count for _, count in rows)
        if _are_too_many(removed, self._published) or (removed and self._sample_looks_bad()):
            return HoldCause(Hold.REMOVALS, removed, rows[0][0], self._notice())
        return None

    def _sample_looks_bad(self) -> bool:
        """Whether the whole site would be held if it were like the part that was seen."""
        if self._is_whole:
            return False
        plan = self._plan
        # Lists are read in every quick run, so they would outweigh the articles.
        samples = self._db.rows(
            "SELECT count(*), count(reason) FROM listings JOIN pages ON id = page_id"
            " LEFT JOIN verdicts USING (profile, page_id) WHERE profile = ? AND checked_run >= ?"
            " AND quarantined = 0 GROUP BY article ORDER BY article DESC",
            *(self._profile, plan.run_id if plan.quick else metadata.get(self._db, "pass_began")),
        )
        seen, gone = next((sample for sample in samples if sample[0] >= _LEAST_SAMPLE), (0, 0))
        is_most = 2 * gone > seen and gone * self._published >= _LEAST_PAGES * seen
        return is_most or _are_too_many(gone, seen)

    def _notice(self) -> int | None:
        """The sketch of the one page that many published URLs now redirect to."""
        targets = self._db.column(
            "SELECT target FROM verdicts JOIN listings USING (profile, page_id)"
            " JOIN answers USING (page_id) WHERE profile = ? AND verdicts.reason = 'redirect'"
            " AND target IS NOT NULL LIMIT 1000",
            self._profile,
        )
        query = "SELECT fingerprint, sketch FROM answers JOIN pages ON id = page_id WHERE key = ?"
        ends = Counter(self._db.row(query, url_key(target)) for target in targets)
        return next(
            (end[1] for end, count in ends.most_common(1) if end and count > _LEAST_SAMPLE), None
        )


def _are_too_many(removed: int, among: int) -> bool:
    return removed >= _LEAST_PAGES and removed > _MOST_REMOVED * among
