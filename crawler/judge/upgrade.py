"""Format 1 listed much that is now left out as junk. Removing that is no loss to guard against."""

from collections import Counter, defaultdict

from crawler.reasons import Reason
from crawler.store import guard, metadata
from crawler.store.database import Database
from crawler.store.guard import OldListing

_PASSES_TO_LEARN_THE_SITE = 3
_MOST_COPIES = 5


def junk(db: Database, profile: str, has_lasted: bool) -> Counter[str]:
    """By reason, the old listings that leave for what they are, and not for what befell the site.

    With `has_lasted`, the result has been the same on several nights.
    """
    counts: Counter[str] = Counter()
    if (last_old_run := metadata.get(db, "last_format_1_run")) is None:
        return counts
    alike: dict[int | None, list[OldListing]] = defaultdict(list)
    for page in guard.old_listings_leaving(db, profile, last_old_run):
        if page.reason == Reason.OUT_OF_SCOPE:
            # Respelled, without a parameter that changes nothing.
            counts[page.reason] += guard.is_known(db, page.detail)
        elif not Reason(page.reason).is_junk and not _is_now_noticed(page):
            continue
        elif not page.has_changed:
            counts[page.reason] += 1
        elif page.was_read_by_format_1 and page.has_same_title:
            alike[page.sketch].append(page)
    for pages in alike.values():
        paths, sketches = (
            {page.url.partition("?")[0] for page in pages},
            {p.old_sketch for p in pages},
        )
        # Many pages that differed and are now one are what a bad night looks like.
        if has_lasted or min(len(paths), len(sketches)) <= _MOST_COPIES:
            counts.update(page.reason for page in pages)
    return counts


def _is_now_noticed(page: OldListing) -> bool:
    """Format 1 missed many soft 404s, and all jumps by script."""
    return page.reason in (Reason.SOFT_404, Reason.REDIRECT) and page.status == 200


def note_published(db: Database, run_id: int, is_complete: bool) -> None:
    if metadata.get(db, "last_format_1_run") is None:
        return
    metadata.put(db, "junk_removed_until", run_id)
    passes = (metadata.get(db, "passes_since_upgrade") or 0) + is_complete
    metadata.put(db, "passes_since_upgrade", passes)
    if passes >= _PASSES_TO_LEARN_THE_SITE:
        metadata.put(db, "last_format_1_run", None)
