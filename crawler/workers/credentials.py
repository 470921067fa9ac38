"""Secrets never pass through the store. A node uses its own copy of each."""

import re
from collections.abc import Iterator
from hashlib import sha256

from pydantic import SecretStr

from crawler.config.options import CrawlOptions

_SHORTEST_PART = 8


def secrets_by_mark(options: CrawlOptions, site_key: str) -> dict[str, SecretStr]:
    """A mark is the option's name and 16 bits: they tell a wrong copy, and give no secret away."""
    named = [("header", header) for header in options.header]
    if options.auth:
        named.append(("auth", options.auth))
    return {f"{name} {_digest(site_key, secret)}": secret for name, secret in named}


def secret_texts(options: CrawlOptions) -> Iterator[str]:
    """The password and the headers' values, whole and in parts, such as one cookie's value."""
    for secret in secrets_by_mark(options, "").values():
        value = secret.get_secret_value().partition(":")[2].strip()
        yield value
        yield from (part for part in re.split(r"[;,=\s]", value) if len(part) >= _SHORTEST_PART)


def _digest(site_key: str, secret: SecretStr) -> str:
    name, _colon, value = secret.get_secret_value().partition(":")
    return sha256(ascii((site_key, name, value.strip())).encode()).hexdigest()[:4]
