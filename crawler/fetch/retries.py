"""Which responses say nothing about the page, and when to retry."""

import time
from email.utils import parsedate_to_datetime

from crawler.clock import DAY
from crawler.fetch.messages import Response, TransportError
from crawler.urls.resolve import resolve_header

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MOST_REDIRECTS = 10
GONE = frozenset({404, 410})
_CONCLUSIVE = GONE | {200, 304}


def is_failure(response: Response) -> bool:
    """Whether it says nothing about the page. Firewalls answer with any status that they like."""
    if response.transport_error:
        return response.transport_error is not TransportError.TOO_LARGE
    if response.status in REDIRECTS:
        return "location" not in response.headers
    return response.status not in _CONCLUSIVE


def is_transient(status: int) -> bool:
    """Whether the server may well answer otherwise in a moment."""
    return status >= 500 or status in (408, 429)


def is_strain(response: Response) -> bool:
    """A failure that fewer requests might cure."""
    if response.transport_error is TransportError.BROWSER:
        return response.status in (429, 502, 503, 504)  # That of the page's script or data.
    if response.transport_error:
        return response.transport_error not in (TransportError.MALFORMED, TransportError.PRIVATE)
    return is_transient(response.status)


def describe(response: Response) -> str:
    if response.transport_error:
        return f"{response.transport_error}: " + response.detail  # `+` keeps it translatable.
    return str(response.status)


def wait_before_retry(response: Response, tries: int) -> float | None:
    """None when `tries` earlier failures and this one are enough."""
    if response.status == 429:
        most = 6
    elif response.transport_error in (TransportError.TIMEOUT, TransportError.BROWSER):
        most = 2
    else:
        most = 4 if is_strain(response) else 2
    return min(0.25 * 3.0**tries, 5) if tries + 1 < most else None


def retry_after(response: Response) -> float:
    """Seconds, from a number or from a date on the server's own clock (RFC 9110, 10.2.3)."""
    value = response.headers.get("retry-after", "").partition("\n")[0].strip()
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), DAY)
    try:
        date = response.headers.get("date")
        now = parsedate_to_datetime(date).timestamp() if date else time.time()
        return min(max(0, parsedate_to_datetime(value).timestamp() - now), DAY)
    except (ValueError, OverflowError):
        return 0


def redirect_target(response: Response, url: str) -> str | None:
    if response.status not in REDIRECTS or "location" not in response.headers:
        return None
    return resolve_header(response.headers["location"].partition("\n")[0], url)
