"""Which pages qualify for one profile's files, and the reason for each that does not."""

import json
from collections.abc import Iterable, Iterator

from crawler.chunks import chunks
from crawler.clock import DAY
from crawler.config.options import CrawlOptions
from crawler.exporters.profiles import PROFILES
from crawler.judge.canonicals import Canonicals
from crawler.judge.duplicates import copies_of_quarantined, copies_read_apart, duplicates
from crawler.judge.standing import Standing
from crawler.judge.trapped import trapped
from crawler.judge.url_filter import UrlFilter
from crawler.reasons import Reason, Verdict
from crawler.store import pages
from crawler.store.database import Database
from crawler.store.plan import Plan

_FAILURE_EXPIRES_AFTER = 7 * DAY
_FAILURES_OF_AN_OUTAGE = 0.05


class Judge:
    def __init__(
        self, db: Database, plan: Plan, options: CrawlOptions, url_filter: UrlFilter, profile: str
    ) -> None:
        self._db, self._plan, self._options = db, plan, options
        self._url_filter, self._profile = url_filter, profile
        self._robots = ("*", PROFILES[profile].robot)
        self._standing = bytearray(pages.next_id(db))

    def run(self) -> None:
        """Write the `verdicts` table. A page without a row there qualifies."""
        db, standing = self._db, self._standing
        copies = copies_read_apart(db, self._profile)
        db.execute("DELETE FROM verdicts WHERE profile = ?", self._profile)
        self._exclude(self._own_verdicts())
        canonicals = Canonicals(
            db, self._plan, self._options, self._url_filter, self._profile, standing
        )
        self._exclude(canonicals.verdicts())
        if self._profile == self._options.profiles[0]:
            canonicals.save_ignored()
        self._exclude(trapped(db, self._url_filter.rules, standing))
        self._exclude(
            (id, Verdict(Reason.DUPLICATE, url))
            for id, original, url in copies
            if standing[id] == standing[original] == Standing.IN
        )
        self._exclude(duplicates(db, self._profile, standing, canonicals.targets))
        if Standing.AS_PUBLISHED in standing:
            self._exclude(
                copies_of_quarantined(db, self._profile, standing, self._plan.first_new_id)
            )

    def _exclude(self, verdicts: Iterable[tuple[int, Verdict]]) -> None:
        for chunk in chunks(verdicts):
            self._db.execute_many(
                "INSERT INTO verdicts VALUES (?, ?, ?, ?)",
                [(self._profile, id, reason.value, detail) for id, (reason, detail) in chunk],
            )
            for id, (reason, _detail) in chunk:
                self._standing[id] = (
                    Standing.UNKNOWN if reason is Reason.UNCHECKED else Standing.OUT
                )

    def _own_verdicts(self) -> Iterator[tuple[int, Verdict]]:
        """What a page's address and its own answer decide."""
        expiring_run = None if self._is_outage() else self._plan.run_id
        by_address, profile, standing = self._url_filter.verdict, self._profile, self._standing
        rows = self._db.stream(
            "SELECT id, url, quarantined, failure, checked_at - failing_since, checked_run, status,"
            " reason, detail, target, noindex, listings.page_id"
            " FROM pages LEFT JOIN answers ON answers.page_id = id"
            " LEFT JOIN listings ON profile = ? AND listings.page_id = id",
            profile,
        )
        for (
            id,
            url,
            quarantined,
            failure,
            lasted,
            run,
            status,
            reason,
            detail,
            target,
            tags,
            listed,
        ) in rows:
            if verdict := by_address(url, profile):
                yield id, verdict
            elif lasted is not None and (
                (lasted >= _FAILURE_EXPIRES_AFTER and (not listed or run == expiring_run))
                or not (listed or status)
            ):
                yield id, Verdict(Reason.FAILED, failure)
            elif quarantined or not status:
                if listed:
                    standing[id] = Standing.AS_PUBLISHED
                else:
                    yield id, Verdict(Reason.UNCHECKED)
            elif reason == Reason.REDIRECT:
                yield id, Verdict(Reason.REDIRECT, f"{detail} -> {target or '?'}")
            elif reason and reason != Reason.APP_SHELL:
                yield id, Verdict(Reason(reason), detail or "")
            elif tags and (tag := self._noindex(tags)):
                yield id, Verdict(Reason.NOINDEX, tag)
            else:
                standing[id] = Standing.IN

    def _noindex(self, tags: str) -> str | None:
        by_robot = json.loads(tags)
        return next((by_robot[robot] for robot in self._robots if robot in by_robot), None)

    def _is_outage(self) -> bool:
        checked, failed = self._db.rows(
            f"SELECT count(*), count(CASE WHEN failing_since > 0 AND {pages.IS_LISTED} THEN 1 END)"
            " FROM pages WHERE checked_run = ?",
            self._plan.run_id,
        )[0]
        return bool(failed > _FAILURES_OF_AN_OUTAGE * checked)
