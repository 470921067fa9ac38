"""Secrets never pass through the store. A node uses its own copy of each."""

from hashlib import sha256

from pydantic import SecretStr

from crawler.config.options import CrawlOptions


def secrets_by_mark(options: CrawlOptions, site_key: str) -> dict[str, SecretStr]:
    """A mark is the option's name and 16 bits: they tell a wrong copy, and give no secret away."""
    named = [("header", header) for header in options.header]
    if options.auth:
        named.append(("auth", options.auth))
    return {f"{name} {_digest(site_key, secret)}": secret for name, secret in named}


def _digest(site_key: str, secret: SecretStr) -> str:
    name, _colon, value = secret.get_secret_value().partition(":")
    return sha256(ascii((site_key, name, value.strip())).encode()).hexdigest()[:4]
