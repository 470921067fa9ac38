"""The rules for `lastmod`, `changefreq` and `priority`."""

import re
import time
from collections.abc import Callable
from datetime import UTC, datetime

from crawler.exporters.profiles import CHANGE_FREQUENCIES, Profile
from crawler.page.times import plausible

DATE_EXAMPLE = "2024-03-01"
TIME_EXAMPLE = "2024-03-01T09:30:00+08:00"

_W3C_TIME = re.compile(
    r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:[0-5]\d))?)?)?", re.ASCII
)
_DECIMAL = re.compile(r"\+?(\d+\.?\d*|\.\d+)", re.ASCII)
_DAY = 86_400

Objection = tuple[str, str]
"""A rule's code, and what was expected."""


def w3c_time(text: str) -> float | None:
    """Unix seconds, if `text` is in the one format that sitemaps allow."""
    if not _W3C_TIME.fullmatch(text):
        return None
    try:
        moment = datetime.fromisoformat(text + "0000-01-01"[len(text) :])
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _lastmod(text: str, profile: Profile) -> Objection | None:
    seconds = w3c_time(text)
    if seconds is None:
        return "lastmod", DATE_EXAMPLE if profile.date_only else TIME_EXAMPLE
    if profile.date_only and len(text) != len(DATE_EXAMPLE):
        return "lastmod_time", ""
    # It is tomorrow already in some zone.
    return None if plausible(seconds, time.time() + _DAY) else ("lastmod_untrue", "")


def _changefreq(text: str, profile: Profile) -> Objection | None:
    return None if text in CHANGE_FREQUENCIES else ("changefreq", ", ".join(CHANGE_FREQUENCIES))


def _priority(text: str, profile: Profile) -> Objection | None:
    return None if _DECIMAL.fullmatch(text) and float(text) <= 1 else ("priority", "")


FIELDS: dict[str, Callable[[str, Profile], Objection | None]] = {
    "lastmod": _lastmod,
    "changefreq": _changefreq,
    "priority": _priority,
}
"""In the order that they follow `loc`."""
