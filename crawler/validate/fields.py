"""The rules for `lastmod`, `changefreq` and `priority`."""

import re
import time
from datetime import datetime
from functools import cache

from crawler.clock import DAY
from crawler.exporters.profiles import CHANGE_FREQUENCIES, Profile
from crawler.page.times import plausible

DATE_EXAMPLE = "2024-03-01"
TIME_EXAMPLE = "2024-03-01T09:30:00+08:00"

_HOUR_MINUTE = r"(?:[01]\d|2[0-3]):[0-5]\d"
_CLOCK = rf"T{_HOUR_MINUTE}(?::[0-5]\d(?:\.\d++)?+)?+(?:Z|[+-]{_HOUR_MINUTE})"
_W3C_TIME = re.compile(rf"\d{{4}}(?:-\d\d(?:-\d\d(?:{_CLOCK})?+)?+)?+", re.ASCII)
_DECIMAL = re.compile(r"\+?(\d++\.?\d*+|\.\d++)", re.ASCII)
_NEW_YEAR = "0000-01-01T00:00Z"

Objection = tuple[str, str]
"""A rule's code, and what was expected."""


def w3c_time(text: str) -> float | None:
    """Unix seconds, if `text` is in the one format that sitemaps allow."""
    if not _W3C_TIME.fullmatch(text):
        return None
    try:
        return datetime.fromisoformat(
            text if "T" in text else text + _NEW_YEAR[len(text) :]
        ).timestamp()
    except ValueError:
        return None


class Fields:
    """One method a field, each giving None for a sound value."""

    def __init__(self, profile: Profile) -> None:
        self._date_only = profile.date_only
        self._bad_date = "lastmod", DATE_EXAMPLE if profile.date_only else TIME_EXAMPLE
        # Times seldom repeat, but their days do.
        self._day = cache(self._day_objection)

    def lastmod(self, text: str) -> Objection | None:
        if not _W3C_TIME.fullmatch(text):
            return self._bad_date
        if self._date_only and len(text) != len(DATE_EXAMPLE):
            return "lastmod_time", ""
        return self._day(text[:10])

    def changefreq(self, text: str) -> Objection | None:
        return None if text in CHANGE_FREQUENCIES else ("changefreq", ", ".join(CHANGE_FREQUENCIES))

    def priority(self, text: str) -> Objection | None:
        return None if _DECIMAL.fullmatch(text) and float(text) <= 1 else ("priority", "")

    def _day_objection(self, day: str) -> Objection | None:
        midnight = w3c_time(day)
        if midnight is None:
            return self._bad_date
        # It is tomorrow already in some zone.
        return None if plausible(midnight, time.time() + DAY) else ("lastmod_untrue", "")
