"""Sending notices through apprise. An address is a secret, so it is only named by its number."""

import logging
import re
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

# Earlier releases take DingTalk's and WeCom's refusals for deliveries. Upgrading sitecomb without
# naming the extra leaves such a one installed.
_OLDEST_APPRISE = [2, 5]
_SMTP_SETTING = re.compile(r"(?<=[?&])smtp=[^&]*&?")


def check_addresses(sites: Iterable[SiteSettings]) -> None:
    """Now, and not on the night when a notice is needed."""
    message = _(
        "{site}: notify[{number}]: apprise does not know this address. "
        "Write it like dingtalk://TOKEN, wecombot://KEY or json://host/path."
    )
    if mistakes := [
        message.format(site=site.name, number=number)
        for site in sites
        for number, address in enumerate(site.notify, 1)
        if not len(_service(address))
    ]:
        raise UsageError("\n".join(mistakes))


def deliver(outbox: dict[str, Notice], addresses: tuple[SecretStr, ...]) -> list[int]:
    """Empty the outbox as far as can be. Returns the numbers of the addresses that failed."""
    failed: set[int] = set()
    for subject, notice in list(outbox.items()):
        for number, address in enumerate(addresses, 1):
            # An address that refused one notice may well take the next.
            if _mark(address) in notice.delivered:
                continue
            if send(notice, address):
                notice.delivered.append(_mark(address))
            else:
                failed.add(number)
        if all(_mark(address) in notice.delivered for address in addresses):
            del outbox[subject]
    return sorted(failed)


def send(notice: Notice, address: SecretStr) -> bool:
    body = "\n".join(map(printable, notice.body.split("\n")))
    # Declared as text, it is escaped for a service that shows HTML or Markdown.
    return bool(_service(address).notify(body, notice.title, "warning", body_format="text"))


def _service(address: SecretStr) -> "Apprise":
    try:
        from apprise import Apprise, OverflowMode, __version__
    except ImportError:
        raise missing_extra("notify") from None
    if [*map(int, re.findall(r"\d+", __version__))] < _OLDEST_APPRISE:
        raise missing_extra("notify")
    # Their log lines hold the address.
    for name in ("apprise", "urllib3"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    logging.getLogger("apprise").disabled = True
    url = address.get_secret_value()
    service = Apprise(url)
    if _SMTP_SETTING.search(url):
        # Naming a provider's own server would switch off apprise's port, TLS mode and login for it.
        preset = Apprise(_SMTP_SETTING.sub("", url))
        service = preset if _smtp_hosts(preset) == _smtp_hosts(service) else service
    for plugin in service:
        # Left to itself, apprise sends a long text whole, and WeCom refuses over 2,048 bytes.
        if plugin.overflow_mode == OverflowMode.UPSTREAM and "overflow=" not in url:
            plugin.overflow_mode = OverflowMode.SPLIT
    return service


def _smtp_hosts(service: "Apprise") -> list[str | None]:
    return [getattr(plugin, "smtp_host", None) for plugin in service]


def _mark(address: SecretStr) -> str:
    """Enough to tell a site's few addresses apart, and too little to guess a password from."""
    return sha256(address.get_secret_value().encode()).hexdigest()[:6]
