"""What the guard compares: a run's answers and verdicts, and what is published."""

from collections import Counter
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.i18n import unpack
from crawler.reasons import Reason
from crawler.store.database import Database
from crawler.store.pages import Seeded

_ALIKE = ", ".join(f"'{reason}'" for reason in Reason if reason.explains_likeness)
_READ = (
    "FROM answers JOIN pages ON id = answers.page_id"
    " LEFT JOIN verdicts ON verdicts.profile = ? AND verdicts.page_id = id"
    " LEFT JOIN listings ON listings.profile = ? AND listings.page_id = id"
    " WHERE answers.fingerprint IS NOT NULL AND quarantined = 0 AND checked_run >= ?"
    f" AND coalesce(verdicts.reason, '') NOT IN ({_ALIKE})"
)


class Checks(NamedTuple):
    pages: int
    checked: int
    failed: int


class AlikePages(NamedTuple):
    pages: int
    sketch: int


class Sample(NamedTuple):
    seen: int
    gone: int


def checks_of_published(db: Database, profile: str, run_id: int) -> Checks:
    row = db.rows(
        "SELECT count(*), count(CASE WHEN checked_run = ? THEN 1 END),"
        " count(CASE WHEN checked_run = ? AND failing_since > 0 THEN 1 END)"
        " FROM listings JOIN pages ON id = page_id WHERE profile = ?",
        *(run_id, run_id, profile),
    )[0]
    return Checks._make(row)


def checks_of_run(db: Database, run_id: int) -> Checks:
    query = "SELECT count(*), count(*), count(failing_since) FROM pages WHERE checked_run = ?"
    return Checks._make(db.rows(query, run_id)[0])


def start_is_shell(db: Database) -> bool:
    query = "SELECT 1 FROM pages JOIN answers ON page_id = id WHERE seeded = ? AND reason = ?"
    return db.row(query, Seeded.START.value, Reason.APP_SHELL.value) is not None


def failures(db: Database, run_id: int) -> dict[str, int]:
    """Counts, the commonest first. Pages that were still to be tried again are included."""
    rows = db.rows(
        "SELECT failure, count(*) FROM pages WHERE failure IS NOT NULL AND (checked_run = ?"
        " OR id IN (SELECT page_id FROM frontier WHERE tries > 0))"
        " GROUP BY failure ORDER BY count(*) DESC, failure",
        run_id,
    )
    return {unpack(failure): count for failure, count in rows}


def pages_read(db: Database, profile: str, since_run: int) -> int:
    return int(db.value(f"SELECT count(*) {_READ}", profile, profile, since_run))


def alike_pages(db: Database, profile: str, since_run: int, shorter_than: int) -> list[AlikePages]:
    """The largest group of short pages by each kind of likeness."""
    targets = "(SELECT targets FROM links WHERE links.page_id = id)"
    replaces = "AND answers.fingerprint <> listings.fingerprint"
    return [
        AlikePages._make(row)
        for counted, likeness, condition in (
            ("*", f"answers.fingerprint, {targets}", ""),
            ("DISTINCT listings.fingerprint", "answers.fingerprint", replaces),
            ("*", "sketch", f"{replaces} AND length({targets}) = 0"),
        )
        for row in db.rows(
            f"SELECT count({counted}), min(sketch) {_READ} AND text_length < ?"
            f" {condition} GROUP BY {likeness} ORDER BY 1 DESC LIMIT 1",
            *(profile, profile, since_run, shorter_than),
        )
    ]


def removals(db: Database, profile: str) -> dict[str, int]:
    """Published pages that no longer qualify, by reason, the commonest first."""
    rows = db.rows(
        "SELECT reason, count(*) FROM verdicts JOIN listings USING (profile, page_id)"
        " WHERE profile = ? GROUP BY reason ORDER BY count(*) DESC, reason",
        profile,
    )
    return dict(rows)


def samples(db: Database, profile: str, since_run: int) -> list[Sample]:
    """The published pages that were checked: the articles, then the lists."""
    rows = db.rows(
        "SELECT count(*), count(reason) FROM listings JOIN pages ON id = page_id"
        " LEFT JOIN verdicts USING (profile, page_id) WHERE profile = ? AND checked_run >= ?"
        " AND quarantined = 0 GROUP BY article ORDER BY article DESC",
        *(profile, since_run),
    )
    return list(map(Sample._make, rows))


def commonest_target(db: Database, profile: str) -> AlikePages | None:
    """The page that most of the published URLs which now redirect lead to."""
    targets = db.column(
        "SELECT target FROM verdicts JOIN listings USING (profile, page_id)"
        " JOIN answers USING (page_id) WHERE profile = ? AND verdicts.reason = 'redirect'"
        " AND target IS NOT NULL LIMIT 1000",
        profile,
    )
    query = "SELECT fingerprint, sketch FROM answers JOIN pages ON id = page_id WHERE key = ?"
    ends = Counter(db.row(query, url_key(target)) for target in targets)
    return next((AlikePages(count, end[1]) for end, count in ends.most_common(1) if end), None)
