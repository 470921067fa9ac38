"""Which responses say nothing about the page, and when to ask again."""

import time
from email.utils import parsedate_to_datetime

from crawler.clock import DAY
from crawler.fetch.messages import Response, TransportError
from crawler.urls.resolve import resolve_header

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MOST_REDIRECTS = 10
GONE = frozenset({404, 410})
_REFUSALS = frozenset({401, 403, 407})


def is_failure(response: Response) -> bool:
    if response.transport_error:
        return response.transport_error is not TransportError.TOO_LARGE
    return response.status >= 500 or response.status in _REFUSALS or response.status in (408, 429)


def is_strain(response: Response) -> bool:
    """A failure that fewer requests might cure."""
    if response.transport_error is TransportError.BROWSER:
        return response.status in (429, 502, 503, 504)  # That of the page's script or data.
    return response.status not in _REFUSALS


def describe(response: Response) -> str:
    return (
        f"{response.transport_error}: {response.detail}"
        if response.transport_error
        else str(response.status)
    )


def wait_before_retry(response: Response, tries: int) -> float | None:
    """None when `tries` earlier failures and this one are enough."""
    if response.status == 429:
        most = 6
    elif (
        response.transport_error in (TransportError.TIMEOUT, TransportError.BROWSER)
        or response.status in _REFUSALS
    ):
        most = 2
    else:
        most = 4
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
