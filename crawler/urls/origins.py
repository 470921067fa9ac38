"""The other origins that the user lets rendered pages load from."""

import re
from collections.abc import Iterable

from crawler.errors import UsageError
from crawler.i18n import _
from crawler.urls.site import origin_of, parse_site

_WILDCARD = re.compile(r"(?:^|(?<=//))\*\.")


class AllowedOrigins:
    """A bare host stands for both schemes, and `*.example.com` for the hosts below it."""

    def __init__(self, typed: Iterable[str]) -> None:
        self._patterns = [pattern for text in typed for pattern in _patterns(text)]

    def __contains__(self, origin: str) -> bool:
        return any(pattern.fullmatch(origin) for pattern in self._patterns)


def _patterns(typed: str) -> list[re.Pattern[str]]:
    address, wildcards = _WILDCARD.subn("", typed.strip(), 1)
    try:
        origins = map(origin_of, parse_site(address).start_urls)
    except UsageError:
        message = _(
            "--render-allow takes one host or origin each time, such as cdn.example.com, "
            "*.example.com or https://api.example.com:8443."
        )
        raise UsageError(message) from None
    start = r"//[\w.-]+\." if wildcards else "//"
    return [re.compile(re.escape(origin).replace("//", start, 1)) for origin in origins]
