"""What the spider asks a download handler for, and what it gets back."""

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
    PROXY = "proxy"
    TIMEOUT = "timeout"
    CUT = "cut"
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
    """False if the fault came before the request left, so that the server cannot have acted."""
    rendered: bool = False
    source: bytes = b""
    """Of a rendered page, the body as the server sent it."""
    is_not_found: bool = False
    """Whether a rendered page is an app's way of saying that there is no such page."""
    blocked: tuple[str, ...] = ()
    """Other origins that a rendered page was not allowed to load from."""
