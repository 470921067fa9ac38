"""What the judge reads of each page, and the verdicts that it writes."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from crawler.hashing import url_key
from crawler.reasons import Reason, Verdict
from crawler.store.database import Database
from crawler.store.pages import IS_LISTED, Seeded
from crawler.store.traps import Barren

_IS_SHORT = "text_length < 50"
_WITH_LISTING = "LEFT JOIN listings ON profile = ? AND listings.page_id = id"


class JudgedPage(NamedTuple):
    id: int
    url: str
    quarantined: int
    failure: str | None
    failed_for: int | None
    """Seconds."""
    checked_run: int | None
    skipped: str | None
    skipped_by: str | None
    status: int | None
    reason: str | None
    detail: str | None
    target: str | None
    noindex: str | None
    kind: str | None
    listed: int | None


class Twin(NamedTuple):
    fingerprint: int
    id: int
    url: str
    is_start: bool
    is_listed: bool
    reason: str | None
    kind: str | None
    is_failing: bool
    text_length: int
    body_hash: int | None


class PageOutline(NamedTuple):
    id: int
    url: str
    title: str
    kind: str
    sketch: int
    is_named: bool
    """It is the start page, a seed, or in the site's own sitemap."""
    barren: str | None
    """Set if none of its text was new to the crawl."""
    is_short: bool

    @property
    def is_thin(self) -> bool:
        return self.is_short and self.barren == Barren.REPEAT


class EarlierCopy(NamedTuple):
    id: int
    original_id: int
    verdict: Verdict


def page_states(db: Database, profile: str) -> Iterator[JudgedPage]:
    rows = db.stream(
        "SELECT id, url, quarantined, failure, checked_at - failing_since, checked_run, skipped,"
        " skipped_by, status, reason, detail, target, noindex, kind, listings.page_id"
        f" FROM pages LEFT JOIN answers ON answers.page_id = id {_WITH_LISTING}",
        profile,
    )
    return (tuple.__new__(JudgedPage, row) for row in rows)


def checked_and_failed(db: Database, run_id: int) -> tuple[int, int]:
    """How many pages the run checked, and how many listed ones among them failed."""
    checked, failed = db.rows(
        f"SELECT count(*), count(CASE WHEN failing_since > 0 AND {IS_LISTED} THEN 1 END)"
        " FROM pages WHERE checked_run = ?",
        run_id,
    )[0]
    return checked, failed


def clear(db: Database, profile: str) -> None:
    db.execute("DELETE FROM verdicts WHERE profile = ?", profile)


def add(db: Database, profile: str, verdicts: Iterable[tuple[int, Verdict]]) -> None:
    db.execute_many(
        "INSERT INTO verdicts VALUES (?, ?, ?, ?)",
        [(profile, id, reason.value, detail) for id, (reason, detail) in verdicts],
    )


def twins(db: Database, profile: str) -> Iterator[Twin]:
    """The pages that share their fingerprint with another, in its order."""
    rows = db.stream(
        f"SELECT answers.fingerprint, id, url, seeded = {Seeded.START},"
        " listings.page_id IS NOT NULL, reason, kind, failing_since IS NOT NULL,"
        " text_length, body_hash"
        f" FROM answers JOIN pages ON id = answers.page_id {_WITH_LISTING}"
        " WHERE answers.fingerprint IN"
        " (SELECT fingerprint FROM answers GROUP BY fingerprint HAVING count(*) > 1)"
        " ORDER BY answers.fingerprint",
        profile,
    )
    return map(Twin._make, rows)


def outlines(db: Database) -> Iterator[PageOutline]:
    """The pages that are no articles."""
    return _outlines(db, f"(article = 0 OR barren = ? AND {_IS_SHORT})", Barren.REPEAT.value)


def outlines_with_barren(db: Database) -> Iterator[PageOutline]:
    """Also those that look like articles, and yet had nothing new to say."""
    return _outlines(db, "(article = 0 OR barren IS NOT NULL)")


def outlines_like(
    db: Database, column: Literal["url", "title"], *patterns: str
) -> list[PageOutline]:
    matches = " OR ".join([f"lower({column}) LIKE ?"] * len(patterns))
    return list(_outlines(db, f"({matches})", *patterns))


def _outlines(db: Database, which: str, *values: str) -> Iterator[PageOutline]:
    rows = db.stream(
        f"SELECT id, url, title, kind, sketch, seeded <> {Seeded.NO} OR sitemap_id IS NOT NULL,"
        f" barren, {_IS_SHORT} FROM answers JOIN pages ON id = page_id"
        f" WHERE kind IS NOT NULL AND fingerprint IS NOT NULL AND {which}",
        *values,
    )
    return map(PageOutline._make, rows)


def long_pages(db: Database, ids: Iterable[int]) -> set[int]:
    query = f"SELECT page_id FROM answers WHERE page_id {db.among} AND text_length >= 200"
    return set(db.column(query, db.numbers(ids)))


def files(db: Database) -> set[int]:
    """The addresses that answer with something else than a page."""
    return set(db.column("SELECT page_id FROM answers WHERE reason = ?", Reason.NOT_HTML.value))


def titles(db: Database) -> Iterator[tuple[int, str, str]]:
    """The id, URL and title of each page."""
    return db.stream(
        "SELECT id, url, title FROM answers JOIN pages ON id = page_id WHERE title <> ''"
    )


def copies_read_apart(db: Database, profile: str) -> list[EarlierCopy]:
    """The last run's duplicates, unless both the copy and its original were soundly read again."""
    rows = db.rows(
        "SELECT id, checked_run, detail FROM verdicts JOIN pages ON id = page_id"
        " WHERE profile = ? AND reason = ?",
        *(profile, Reason.DUPLICATE.value),
    )
    query = "SELECT id FROM pages WHERE key = ? AND (checked_run <> ? OR quarantined = 1)"
    return [
        EarlierCopy(id, original, Verdict(Reason.DUPLICATE, url))
        for id, run, url in rows
        for original in db.column(query, url_key(url), run)
    ]
