"""A request and its response, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

PAGE_LIMIT = 16 << 20
"""Bytes of a page, after decompression."""
DOCUMENT_LIMIT = 64 << 20
"""Bytes of a robots.txt or a sitemap, after decompression."""


class TransportError(StrEnum):
    """Why no whole answer came."""

    DNS = "dns"
    REFUSED = "refused"
    CERTIFICATE = "certificate"
    TLS = "tls"
    RENEGOTIATION = "renegotiation"
    """The server's TLS lacks secure renegotiation (RFC 5746)."""
    PROXY = "proxy"
    TIMEOUT = "timeout"
    CUT = "cut"
    MALFORMED = "malformed"
    PRIVATE = "private"
    """Not sent: a public site redirected to a private address."""
    TOO_LARGE = "too_large"
    BROWSER = "browser"


@dataclass(slots=True)
class Request:
    url: str
    etag: str | None = None
    last_modified: str | None = None
    trusted: bool = False
    """Whether the user's headers and password may go with it."""
    document: bool = False
    """robots.txt or a sitemap: keep the body whatever its type, under the larger size limit."""
    render: bool = False
    may_follow: Callable[[str], object] | None = None
    """Which other URLs of the origin may be requested on the way through a cookie gate."""
    cookies: dict[str, str] | None = None
    """Besides the user's own. `Client.fetch` fills in those that a gate demands."""
    is_foreign: bool = False
    """robots.txt has redirected to this other origin, which gets no cookie."""
    public_only: bool = False
    """Refuse to connect to a private address."""


@dataclass(slots=True)
class Response:
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    """By lower-case name, read as Latin-1; the values of a repeated header are joined by "\\n"."""
    body: bytes = b""
    is_html: bool = False
    latency: float = 0
    """Seconds from sending the request to the first byte."""
    size: int = 0
    """Bytes of body received, before decompression."""
    transport_error: TransportError | None = None
    detail: str = ""
    sent: bool = True
    """False if the error came before the request left, so that the server cannot have acted."""
    is_private: bool = False
    """Of a document, whether it came from a site that is not on the internet."""
    cookies: dict[str, str] | None = None
    """Those that went with the request."""
    rendered: bool = False
    source: bytes = b""
    """Of a rendered page, the body as the server sent it."""
    is_not_found: bool = False
    """Whether a rendered page is an app's way of saying that there is no such page."""
    blocked: tuple[str, ...] = ()
    """Other origins that a rendered page was not allowed to load from."""
