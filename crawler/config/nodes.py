"""The address of a Scrapyd node. It holds a password, so only `Node.label` is ever shown."""

from typing import Annotated, NamedTuple
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, SecretStr

from crawler.i18n import _

_DEFAULT_PORT = {"http": 6800, "https": 443}


class Node(NamedTuple):
    is_secure: bool
    host: str
    port: int
    folder: str
    login: SecretStr

    @property
    def label(self) -> str:
        return f"{self.host}:{self.port}{self.folder.rstrip('/')}"


def parse_node(address: SecretStr) -> Node:
    text = address.get_secret_value().strip()
    try:
        parts = urlsplit(text)
        folder = parts.path.rstrip("/") + "/"
        is_plain = text.isprintable() and folder.isascii() and not {"@", " "} & set(folder)
        if is_plain and parts.hostname and parts.password and not (parts.query or parts.fragment):
            parts.hostname.encode("idna")
            login = SecretStr(f"{unquote(parts.username or '')}:{unquote(parts.password)}")
            port = parts.port or _DEFAULT_PORT[parts.scheme]
            if parts.scheme in _DEFAULT_PORT:
                return Node(parts.scheme == "https", parts.hostname, port, folder, login)
    except (ValueError, KeyError):
        pass
    raise ValueError(
        _(
            "Write a node as http://USER:PASSWORD@HOST:6800, with / ? # in the password as "
            "%2F %3F %23. A Scrapyd without a password runs anyone's code."
        )
    )


def _checked(address: SecretStr) -> SecretStr:
    parse_node(address)
    return address


NodeAddress = Annotated[SecretStr, AfterValidator(_checked)]
