"""Addresses that grow: relative links under a catch-all page, and links that quote their page."""

import re
from urllib.parse import unquote

from crawler.traps.address import numbers_in
from crawler.traps.budgets import Budgets, Trust
from crawler.traps.case import Case
from crawler.traps.memory import Recent

_ESCAPED_PERCENT = re.compile("%(?:25)+")
_LONG = 8
"""Segments and parameters; real addresses that are longer lead to pages with text of their own."""


class Loops:
    def __init__(self, budgets: Budgets) -> None:
        self._budgets = budgets
        self._last_with_hrefs: Recent[int, str] = Recent(5_000)

    def sort(self, case: Case) -> None:
        url, page = case.visit.url, case.address
        twin = self._last_with_hrefs.swap(hash(tuple(case.visit.hrefs)), url) not in (None, url)
        looped = self._budgets.used(page.pattern, Trust.LOOPS) > 0
        loops_again = looped and case.visit.before is not None
        # One repeat can be real: /jilin/jilin/ is a city in its province.
        if page.repeats + twin + looped > case.fresh or loops_again:
            folder = url.partition("?")[0].rpartition("/")[0]
            below = {link: to for link, to in case.outward.items() if link.startswith(folder)}
            if any(to.repeats > page.repeats for to in below.values()):
                case.loops = True
                depth = len(page.segments)
                case.claim(Trust.LOOPS, (u for u, to in below.items() if len(to.segments) >= depth))
        if loops_again or not case.fresh:
            if len(page.segments) + url.count("&") + url.count(",") >= _LONG:
                case.claim(Trust.LOOPS, (link for link in case.outward if link.startswith(url)))
            _sort_echoes(case)


def _sort_echoes(case: Case) -> None:
    """Every page has its own "log in and come back" link, so such a link is no find."""
    page, target = case.address, _unquoted("/" + case.visit.url.split("/", 3)[3])
    quoting = [
        link
        for link in case.outward
        if len(target) > 1 and "?" in link and target in _unquoted(link.partition("?")[2])
    ]
    nested = [link for link in quoting if case.outward[link].pattern == page.pattern]
    case.loops |= bool(nested) and "%25" in case.visit.url
    case.claim(Trust.LOOPS, nested)
    case.set_aside(quoting)
    if page.numbered:
        # The same page of the list as a feed, or in another language.
        numbers = numbers_in(case.visit.url)
        case.set_aside(
            link
            for link, to in case.outward.items()
            if to.numbered and to.pattern != page.pattern and numbers_in(link) == numbers
        )


def _unquoted(text: str) -> str:
    """With escapes of escapes undone too, as each round of quoting adds a layer."""
    return unquote(_ESCAPED_PERCENT.sub("%", text)) if "%" in text else text
