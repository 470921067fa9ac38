"""Whose an address is, by its reverse name and that name's addresses."""

import logging
import os
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from crawler.clock import DAY
from crawler.errors import UsageError
from crawler.i18n import _
from crawler.logs.spiders import SPIDERS
from crawler.store import log_reading
from crawler.store.database import Database

if TYPE_CHECKING:
    from dns.resolver import Resolver

logger = logging.getLogger(__name__)

NOBODY = ""
_VARIABLE = "SITECOMB_DNS_SERVER"
_AT_ONCE = 32
_SECONDS_A_QUERY = 4.0
_SECONDS_IN_ALL = 60.0
_MOST_NAMES = 3
_MOST_REMEMBERED = 100_000
_SPIDER_KEPT, _NOBODY_KEPT = 30 * DAY, 3 * DAY


class Verifier:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._owners: dict[str, str | None] = {}
        self._answers: dict[str, str] = {}
        self._seconds_left = _SECONDS_IN_ALL

    @property
    def is_working(self) -> bool:
        """Whether DNS has answered in this reading, with time to spare for every address."""
        return bool(self._answers) and self._seconds_left > 0

    def owners(self, addresses: Collection[str]) -> dict[str, str | None]:
        """For each address its engine, `NOBODY`, or None where DNS has not said."""
        if len(self._owners) > _MOST_REMEMBERED:
            self._owners.clear()
        new = {text: _public(text) for text in addresses if text not in self._owners}
        self._owners |= {text: NOBODY for text, address in new.items() if not address}
        self._owners |= log_reading.known_owners(self._db, new, int(time.time()))
        unknown = {text: ip for text, ip in new.items() if ip and text not in self._owners}
        self._owners |= dict.fromkeys(unknown)
        if unknown and self._seconds_left > 0 and self._resolver:
            self._look_up(unknown)
        return {text: self._owners[text] for text in addresses}

    def save(self, believe_refusals: bool) -> None:
        now = int(time.time())
        answers = [
            (address, owner, now + (_SPIDER_KEPT if owner else _NOBODY_KEPT))
            for address, owner in self._answers.items()
            if owner or believe_refusals
        ]
        log_reading.save_owners(self._db, answers, now)

    def _look_up(self, addresses: dict[str, IPv4Address | IPv6Address]) -> None:
        deadline = time.monotonic() + self._seconds_left
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            owners = pool.map(lambda address: self._owner(address, deadline), addresses.values())
            for text, owner in zip(addresses, owners, strict=True):
                if owner is not None:
                    self._owners[text] = self._answers[text] = owner
        finally:
            pool.shutdown(cancel_futures=True)
        self._seconds_left = deadline - time.monotonic()

    def _owner(self, address: IPv4Address | IPv6Address, deadline: float) -> str | None:
        from dns.exception import DNSException

        try:
            for name in self._query(address.reverse_pointer + ".", "PTR", deadline)[:_MOST_NAMES]:
                for engine, spider in SPIDERS.items():
                    if name.lower().removesuffix(".").endswith(spider.domains):
                        # Whoever holds an address can give it any reverse name.
                        found = self._query(name, "A" if address.version == 4 else "AAAA", deadline)
                        if address in map(ip_address, found):
                            return engine
                        logger.debug("%s is named %s, which does not lead back", address, name)
        except (DNSException, OSError) as error:
            logger.debug("DNS did not say whose %s is: %s", address, error)
            return None
        return NOBODY

    def _query(self, name: str, kind: str, deadline: float) -> list[str]:
        from dns.resolver import NXDOMAIN, NoAnswer

        assert self._resolver
        seconds = min(_SECONDS_A_QUERY, deadline - time.monotonic())
        try:
            answer = self._resolver.resolve(name, kind, lifetime=seconds)
        except (NXDOMAIN, NoAnswer):
            return []
        return [record.to_text() for record in answer]

    @cached_property
    def _resolver(self) -> "Resolver | None":
        from dns.resolver import NoResolverConfiguration, Resolver

        if server := os.environ.get(_VARIABLE, "").strip():
            resolver = Resolver(configure=False)
            address, resolver.port = _address_and_port(server)
            resolver.nameservers = [address]
            return resolver
        try:
            return Resolver()
        except NoResolverConfiguration:
            return None


def _address_and_port(server: str) -> tuple[str, int]:
    try:
        parts = urlsplit("//" + server)
        return str(ip_address(parts.hostname or "")), parts.port or 53
    except ValueError:
        message = _("Write {variable} as ADDRESS or ADDRESS:PORT, with IPv6 in brackets.")
        raise UsageError(message.format(variable=_VARIABLE)) from None


def _public(text: str) -> IPv4Address | IPv6Address | None:
    """No spider comes from a private address, such as a proxy's, so DNS is not asked of one."""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    address = getattr(address, "ipv4_mapped", None) or address
    return address if address.is_global else None
