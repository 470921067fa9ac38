"""Which replies say nothing about the page, and when to ask again."""

import time
from email.utils import parsedate_to_datetime

from crawler.clock import DAY
from crawler.fetch.messages import Fault, Reply
from crawler.urls.resolve import resolve_header

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MOST_REDIRECTS = 10
GONE = frozenset({404, 410})
_REFUSALS = frozenset({401, 403, 407})


def is_failure(reply: Reply) -> bool:
    if reply.fault:
        return reply.fault is not Fault.TOO_LARGE
    return reply.status >= 500 or reply.status in _REFUSALS or reply.status in (408, 429)


def is_strain(reply: Reply) -> bool:
    """A failure that fewer requests might cure."""
    if reply.fault is Fault.BROWSER:
        return reply.status in (429, 502, 503, 504)  # That of the page's script or data.
    return reply.status not in _REFUSALS


def describe(reply: Reply) -> str:
    return f"{reply.fault}: {reply.detail}" if reply.fault else str(reply.status)


def wait_before_retry(reply: Reply, tries: int) -> float | None:
    """None when `tries` earlier failures and this one are enough."""
    if reply.status == 429:
        most = 6
    elif reply.fault in (Fault.TIMEOUT, Fault.BROWSER) or reply.status in _REFUSALS:
        most = 2
    else:
        most = 4
    return min(0.25 * 3.0**tries, 5) if tries + 1 < most else None


def retry_after(reply: Reply) -> float:
    """Seconds, from a number or from a date on the server's own clock (RFC 9110, 10.2.3)."""
    value = reply.headers.get("retry-after", "").partition("\n")[0].strip()
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), DAY)
    try:
        date = reply.headers.get("date")
        now = parsedate_to_datetime(date).timestamp() if date else time.time()
        return min(max(0, parsedate_to_datetime(value).timestamp() - now), DAY)
    except (ValueError, OverflowError):
        return 0


def redirect_target(reply: Reply, url: str) -> str | None:
    if reply.status not in REDIRECTS or "location" not in reply.headers:
        return None
    return resolve_header(reply.headers["location"].partition("\n")[0], url)
