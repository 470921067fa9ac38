"""Sending notices through apprise. An address is a secret, so it is only named by its number."""

import logging
from collections.abc import Iterable
from hashlib import sha256
from typing import TYPE_CHECKING

from pydantic import SecretStr

from crawler.config.settings import SiteSettings
from crawler.errors import UsageError, missing_extra
from crawler.i18n import _
from crawler.printable import printable
from crawler.schedule.state import Notice

if TYPE_CHECKING:
    from apprise import Apprise


def check_addresses(sites: Iterable[SiteSettings]) -> None:
    """Now, and not on the night when a notice is needed."""
    message = _(
        "{site}: notify[{number}]: apprise does not know this address. "
        "Write it like dingtalk://TOKEN, wecombot://KEY or json://host/path."
    )
    if mistakes := [
        message.format(site=site.key, number=number)
        for site in sites
        for number, address in enumerate(site.notify, 1)
        if not len(_service(address))
    ]:
        raise UsageError("\n".join(mistakes))


def deliver(outbox: dict[str, Notice], addresses: tuple[SecretStr, ...]) -> list[int]:
    """Empty the outbox as far as can be. Returns the numbers of the addresses that failed."""
    failed: list[int] = []
    for subject, notice in list(outbox.items()):
        for number, address in enumerate(addresses, 1):
            if _mark(address) in notice.delivered or number in failed:
                continue
            if send(notice, address):
                notice.delivered.append(_mark(address))
            else:
                failed.append(number)
        if all(_mark(address) in notice.delivered for address in addresses):
            del outbox[subject]
    return failed


def send(notice: Notice, address: SecretStr) -> bool:
    body = "\n".join(map(printable, notice.body.split("\n")))
    # Declared as text, it is escaped for a service that shows HTML or Markdown.
    return bool(_service(address).notify(body, notice.title, "warning", body_format="text"))


def _service(address: SecretStr) -> "Apprise":
    try:
        from apprise import Apprise
    except ImportError:
        raise missing_extra("notify") from None
    # Their log lines hold the address.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    logging.getLogger("apprise").disabled = True
    return Apprise(address.get_secret_value())


def _mark(address: SecretStr) -> str:
    """Enough to tell a site's few addresses apart, and too little to guess a password from."""
    return sha256(address.get_secret_value().encode()).hexdigest()[:6]
