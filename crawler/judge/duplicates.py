"""Of several addresses with a byte-identical body, one is listed."""

from collections.abc import Container, Iterator
from itertools import groupby
from operator import itemgetter

from crawler.hashing import url_key
from crawler.judge.standing import Standing
from crawler.reasons import Reason, Verdict
from crawler.store.database import Database
from crawler.store.pages import Seeded


def duplicates(
    db: Database, profile: str, standing: bytearray, canonical_targets: Container[int]
) -> Iterator[tuple[int, Verdict]]:
    rows = db.stream(
        "SELECT body_hash, id, url, seeded, listings.page_id, reason FROM answers"
        " JOIN pages ON id = answers.page_id"
        " LEFT JOIN listings ON profile = ? AND listings.page_id = id WHERE body_hash IN"
        " (SELECT body_hash FROM answers GROUP BY body_hash HAVING count(*) > 1)"
        " ORDER BY body_hash",
        profile,
    )
    for _hash, group in groupby(rows, key=itemgetter(0)):
        ranked = sorted(
            (
                id not in canonical_targets,
                seeded != Seeded.START,
                not listed,
                len(url),
                url,
                id,
                why,
            )
            for _, id, url, seeded, listed, why in group
            if standing[id] == Standing.IN
        )
        for *_, id, why in ranked[1:]:
            # An app's routes share one shell, and differ only once it is rendered.
            reason = Reason.APP_SHELL if why == Reason.APP_SHELL else Reason.DUPLICATE
            yield id, Verdict(reason, ranked[0][4])


def copies_read_apart(db: Database, profile: str) -> list[tuple[int, int, str]]:
    """The last run's copies, with their original's id and URL, where only one was read again.

    Their bodies are of different ages, so a difference between them proves nothing.
    """
    rows = db.rows(
        "SELECT id, checked_run, detail FROM verdicts JOIN pages ON id = page_id"
        " WHERE profile = ? AND reason = ?",
        *(profile, Reason.DUPLICATE.value),
    )
    query = "SELECT id FROM pages WHERE key = ? AND checked_run <> ?"
    return [
        (id, original, url)
        for id, run, url in rows
        for original in db.column(query, url_key(url), run)
    ]


def copies_of_quarantined(
    db: Database, profile: str, standing: bytearray, first_new_id: int
) -> Iterator[tuple[int, Verdict]]:
    """A bad night hid the listed page's body, so an old copy of it waits until it is read again."""
    rows = db.stream(
        "SELECT page_id FROM answers WHERE page_id < ? AND fingerprint IN (SELECT fingerprint"
        " FROM listings JOIN pages ON id = page_id WHERE profile = ? AND quarantined = 1)"
        " AND NOT EXISTS"
        " (SELECT 1 FROM listings WHERE profile = ? AND listings.page_id = answers.page_id)",
        *(first_new_id, profile, profile),
    )
    return ((id, Verdict(Reason.UNCHECKED)) for (id,) in rows if standing[id] == Standing.IN)
