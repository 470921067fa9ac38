"""The user's network options, checked and put in the form that libcurl takes."""

from __future__ import annotations

from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from ipaddress import ip_address
from typing import TYPE_CHECKING

from crawler.errors import UsageError
from crawler.fetch.trust import read_certificates
from crawler.i18n import _

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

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
        headers = [_header(text.get_secret_value()) for text in options.header]
        if options.auth is not None:
            if any(name.lower() == "authorization" for name, _value in headers):
                raise UsageError(_("Give either --auth or an Authorization header, not both."))
            headers.append(("Authorization", _basic(options.auth.get_secret_value())))
        return cls(
            options.user_agent or default_user_agent(),
            tuple(headers),
            tuple(map(_resolve, options.resolve)),
            read_certificates(options.ca_file) if options.ca_file else b"",
        )


def check_network_options(options: CrawlOptions) -> None:
    """Raise `UsageError` for options that are well formed and still cannot be used."""
    Network.of(options)


def _header(text: str) -> tuple[str, str]:
    name, _colon, value = text.partition(":")
    if name.lower() in _RESERVED:
        message = _("sitecomb manages the {name} header itself. Leave it out of --header.")
        raise UsageError(message.format(name=name))
    return name, value.strip()


def _basic(credentials: str) -> str:
    return "Basic " + b64encode(credentials.encode(errors="surrogateescape")).decode()


def _resolve(text: str) -> str:
    host, port, addresses = text.split(":", 2)
    with suppress(ValueError):
        for address in addresses.split(","):
            ip_address(address.strip("[]"))
        if 0 < int(port) < 65536:
            return f"{host.encode('idna').decode()}:{port}:{addresses}"
    message = _("--resolve {value} holds an impossible host, port or IP address. Correct it.")
    raise UsageError(message.format(value=text))
