"""What the guard compares: a run's answers and verdicts, and what is published."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawler.hashing import url_key
from crawler.i18n import unpack
from crawler.reasons import Reason
from crawler.store.database import Database
from crawler.store.pages import IS_LISTED, Seeded

_ALIKE = ", ".join(f"'{reason}'" for reason in Reason if reason.explains_likeness)
_READ = (
    "FROM answers JOIN pages ON id = answers.page_id"
    " LEFT JOIN verdicts ON verdicts.profile = ? AND verdicts.page_id = id"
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


class OldListing(NamedTuple):
    """A page that format 1 listed, and that no longer qualifies."""

    url: str
    reason: str
    detail: str
    status: int | None
    has_changed: bool
    was_read_by_format_1: bool
    has_same_title: bool
    sketch: int | None
    old_sketch: int | None


def published(db: Database) -> int:
    """The URLs of the profile that has most."""
    query = "SELECT count(*) FROM listings GROUP BY profile ORDER BY 1 DESC LIMIT 1"
    return int(db.value(query) or 0)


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
    return int(db.value(f"SELECT count(*) {_READ}", profile, since_run))


def most_alike(
    db: Database, profile: str, since_run: int, shorter_than: int, at_least: int
) -> AlikePages | None:
    """The largest group of short pages with the same content and links."""
    row = db.row(
        f"SELECT count(*), sketch {_READ} AND text_length < ?"
        " GROUP BY sketch, fingerprint, (SELECT targets FROM links WHERE links.page_id = id)"
        " HAVING count(*) >= ? ORDER BY 1 DESC LIMIT 1",
        *(profile, since_run, shorter_than, at_least),
    )
    return AlikePages._make(row) if row else None


def removals(db: Database, profile: str) -> dict[str, int]:
    """Published pages that no longer qualify, by reason, the commonest first."""
    rows = db.rows(
        "SELECT reason, count(*) FROM verdicts JOIN listings USING (profile, page_id)"
        " WHERE profile = ? GROUP BY reason ORDER BY count(*) DESC, reason",
        profile,
    )
    return dict(rows)


def samples(db: Database, profile: str, since_run: int, but_reasons: list[str]) -> list[Sample]:
    """The published pages that were checked: the articles, then the lists."""
    rows = db.rows(
        "SELECT count(*), count(reason) FROM listings JOIN pages ON id = page_id"
        " LEFT JOIN verdicts USING (profile, page_id) WHERE profile = ? AND checked_run >= ?"
        " AND quarantined = 0"
        + " AND coalesce(reason, '') <> ?" * len(but_reasons)
        + " GROUP BY article ORDER BY article DESC",
        *(profile, since_run, *but_reasons),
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


def moved(db: Database, profile: str) -> int:
    """The new pages that published URLs now lead to, by a redirect or a canonical."""
    return int(
        db.value(
            "SELECT count(*) FROM pages WHERE url IN (SELECT target FROM verdicts"
            " JOIN listings USING (profile, page_id) JOIN answers USING (page_id)"
            f" WHERE profile = ?) AND NOT {IS_LISTED}"
            " AND id NOT IN (SELECT page_id FROM verdicts WHERE profile = ?)",
            *(profile, profile),
        )
    )


def is_known(db: Database, url: str) -> bool:
    query = "SELECT 1 FROM pages JOIN answers ON page_id = id WHERE key = ? AND status = 200"
    return db.row(query, url_key(url)) is not None


def reasons_against(db: Database, profile: str, urls: Collection[str]) -> list[str]:
    """A reason for each of these URLs that would not be listed."""
    keys = set(map(url_key, urls))
    reasons = db.column(
        "SELECT reason FROM pages LEFT JOIN verdicts ON profile = ? AND page_id = id"
        f" WHERE key {db.among}",
        *(profile, db.numbers(keys)),
    )
    return [*filter(None, reasons), *[Reason.UNCHECKED.value] * (len(keys) - len(reasons))]


def old_listings_leaving(db: Database, profile: str, last_old_run: int) -> Iterator[OldListing]:
    rows = db.stream(
        "SELECT url, v.reason, v.detail, a.status, e.page_id IS NOT NULL,"
        " e.options_hash <> a.options_hash, coalesce(e.title, '') = coalesce(a.title, ''),"
        " a.sketch, e.sketch FROM verdicts v JOIN listings USING (profile, page_id)"
        " JOIN pages ON id = v.page_id LEFT JOIN answers a ON a.page_id = id"
        " LEFT JOIN earlier_answers e ON e.page_id = id WHERE profile = ? AND run <= ?",
        *(profile, last_old_run),
    )
    return map(OldListing._make, rows)
