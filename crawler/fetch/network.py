"""The user's network options, checked and put in the form that libcurl takes."""

from __future__ import annotations

import re
from base64 import b64encode
from dataclasses import dataclass, field
from importlib.metadata import version
from ipaddress import ip_address
from typing import TYPE_CHECKING

from crawler.errors import UsageError
from crawler.fetch.trust import read_certificates
from crawler.i18n import _

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.ASCII | re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_RESOLVE = re.compile(r"([^\s:/]+):(\d{1,5}):(\S+)", re.ASCII | re.IGNORECASE)
# A value from the user would make answers unreadable, partial or falsely "not modified".
_RESERVED = frozenset(
    {
        "accept-encoding",
        "content-length",
        "if-modified-since",
        "if-none-match",
        "range",
        "transfer-encoding",
    }
)


def default_user_agent() -> str:
    return f"Mozilla/5.0 (compatible; sitecomb/{version('sitecomb')})"


@dataclass(frozen=True)
class Network:
    user_agent: str = field(default_factory=default_user_agent)
    private_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Names and values that go to the site's origin only."""
    resolve: tuple[str, ...] = ()
    certificates: bytes = b""
    """To trust besides the system's, as PEM."""

    @classmethod
    def of(cls, options: CrawlOptions) -> Network:
        headers = [_header(n, text.get_secret_value()) for n, text in enumerate(options.header, 1)]
        if options.auth is not None:
            if any(name.lower() == "authorization" for name, _value in headers):
                raise UsageError(_("Give either --auth or an Authorization header, not both."))
            headers.append(("Authorization", _basic(options.auth.get_secret_value())))
        return cls(
            _user_agent(options.user_agent),
            tuple(headers),
            tuple(map(_resolve, options.resolve)),
            read_certificates(options.ca_file) if options.ca_file else b"",
        )


def check_network_options(options: CrawlOptions) -> None:
    """Raise `UsageError` for an option that cannot be sent. No secret is repeated."""
    Network.of(options)


def _user_agent(text: str | None) -> str:
    if text is None:
        return default_user_agent()
    if not text.strip() or _CONTROL.search(text.strip()):
        raise UsageError(_("--user-agent must be one line of text."))
    return text.strip()


def _header(number: int, text: str) -> tuple[str, str]:
    match = _HEADER.fullmatch(text.strip())
    if not match or _CONTROL.search(match[2]):
        message = _("--header number {number} is malformed. Write it on one line as 'Name: value'.")
        raise UsageError(message.format(number=number))
    if match[1].lower() in _RESERVED:
        message = _("sitecomb manages the {name} header itself. Leave it out of --header.")
        raise UsageError(message.format(name=match[1]))
    return match[1], match[2].strip()


def _basic(credentials: str) -> str:
    if ":" not in credentials or _CONTROL.search(credentials):
        raise UsageError(_("--auth is malformed. Write it on one line as USER:PASSWORD."))
    return "Basic " + b64encode(credentials.encode(errors="surrogateescape")).decode()


def _resolve(text: str) -> str:
    match = _RESOLVE.fullmatch(text.strip())
    try:
        if match and 0 < int(match[2]) < 65536:
            for address in match[3].split(","):
                ip_address(address.strip("[]"))
            return f"{match[1].encode('idna').decode()}:{match[2]}:{match[3]}"
    except ValueError:
        pass
    message = _(
        "--resolve {value} is malformed. Write HOST:PORT:ADDRESS, "
        "such as example.com:443:192.0.2.1."
    )
    raise UsageError(message.format(value=repr(text)))
