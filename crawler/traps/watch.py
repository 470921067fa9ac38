"""One rule for every trap: a family of addresses is requested while it gives new pages.

A page with nothing new adds to its family's debt, and a find pays some of it off. Past a limit,
links that only such pages have are skipped. A family whose pages cannot be listed at all is only
sampled. Skipped pages stay in the store, so a later find brings them back.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from crawler.hashing import hash64
from crawler.reasons import Reason, Verdict
from crawler.site.families import family_of, section_of
from crawler.site.filters import has_page_number
from crawler.store.traps import Yield

LEAST_SAMPLE = 8
NEVER_SAMPLED = 2
"""Finds."""
COST_OF_A_COPY = 8
"""The very same bytes at another address, where other pages with nothing new cost 1."""

_WHOLE_SITE = "*"
_FAMILY_LIMIT = 120
_SECTION_LIMIT = 180
_SITE_LIMIT = 400
_FIND_PAYS = 2
_FIND_ON_TRUST_PAYS = 40
_SLACK = 1.3
_ONE_IN = 12
_HEALTHY_DEBT = 10
_LEAST_SHARE = 1 / 64
_MOST_FAMILIES = 50_000
_UNTRIED = Yield()


class TrapWatch:
    def __init__(self, yields: Mapping[str, Yield], run_id: int) -> None:
        self._run_id = run_id
        self._totals = dict(yields)
        self._expected: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
        """The debt and waste of pages that are read and not yet committed."""
        self._is_wary = bool(yields)

    def expect(self, url: str, cost: int, is_wasted: bool) -> None:
        """A page gave no new text. Whether its links make up for that is known at the commit."""
        self._is_wary = True
        for pattern in patterns_of(url):
            self._expected[pattern][0] += cost
            self._expected[pattern][1] += is_wasted

    def settle(self, totals: Mapping[str, Yield]) -> None:
        """Take the store's totals in the place of what was expected."""
        if len(self._totals) > _MOST_FAMILIES:
            self._totals = {name: each for name, each in self._totals.items() if each.debt}
        self._totals |= totals
        self._expected.clear()
        self._is_wary = any(each.debt or each.wasted for each in totals.values()) or self._is_wary

    def yields_of(
        self,
        finds: Iterable[str],
        finders: Iterable[str],
        leading: Iterable[str],
        barren: Iterable[tuple[str, int, bool]],
    ) -> dict[str, Yield]:
        """What these URLs add to their families.

        `finders` are barren pages that led to a find, and `leading` ones show finds that are known
        already. The `barren` come as `expect` takes them.
        """
        changes: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

        def add(patterns: Iterable[str], debt: int, found: int = 0, wasted: int = 0) -> None:
            for pattern in patterns:
                change = changes[pattern]
                change[0] += debt
                change[1] += found
                change[2] += wasted

        for url in finds:
            add(patterns_of(url), -_FIND_PAYS, found=1)
        unpaid: dict[str, int] = {}
        for url in finders:
            # Only its family's debt, or a list's next page would pay for all the filters beside it.
            owed = unpaid.get(family := family_of(url), self._yield(family).debt)
            paid = min(_FIND_ON_TRUST_PAYS, owed)
            unpaid[family] = owed - paid
            add(patterns_of(url), -paid, found=1)
        for url in leading:
            if has_page_number(url):
                add({family_of(url)}, -1)
            else:  # Each mix of filters has a first page that seems to lead on.
                add({section_of(url)} - {family_of(url)}, 1)
        for url, cost, is_wasted in barren:
            add(patterns_of(url), cost, wasted=is_wasted)
        return {pattern: Yield(*change) for pattern, change in changes.items()}

    def may_skip(self, url: str, is_answered: bool) -> bool:
        """A first look, without the store: it does not know what links to the page."""
        return self._is_wary and self.verdict(url, None if is_answered else url) is not None

    def verdict(self, url: str, finder: str | None) -> Verdict | None:
        """Why the page is not worth a request. `finder` links to it, and no new page does."""
        family, section = family_of(url), section_of(url)
        own = self._yield(family)
        if not self._is_in_sample(url, family, own):
            return Verdict(Reason.SAMPLED, family)
        if finder is None or (own.finds and own.debt < _HEALTHY_DEBT):
            return None
        # A family that has not been tried gets its chance, unless they are endless themselves.
        # So do a few pages of the others, in case a tree of bare pages has real ones further down.
        is_lucky = hash64(url.encode()) % _ONE_IN == 0
        if is_lucky and section_of(finder) != section and not self._is_spent(family_of(finder)):
            return None  # A real list may have a long run of deleted pages.
        slack = _SLACK if is_lucky or not own.debt else 1
        if own.debt >= _FAMILY_LIMIT * slack:
            return Verdict(Reason.TRAP, family)
        is_over = (
            self._yield(section).debt >= _SECTION_LIMIT * slack
            or self._yield(_WHOLE_SITE).debt >= _SITE_LIMIT * slack
        )
        return Verdict(Reason.TRAP, section) if is_over else None

    def is_fruitful(self, url: str) -> bool:
        """Whether nearly all pages of its family have been new."""
        own = self._yield(family_of(url))
        return own.finds >= LEAST_SAMPLE and not own.debt

    def _is_spent(self, family: str) -> bool:
        return self._yield(family).debt >= _FAMILY_LIMIT

    def _is_in_sample(self, url: str, family: str, own: Yield) -> bool:
        """The more was wasted, the fewer are requested; each run draws others."""
        least = LEAST_SAMPLE * 4**own.finds if own.finds < NEVER_SAMPLED else own.wasted
        # Pages at the root that share only their ending have nothing in common.
        if own.indexed or own.wasted <= least or family.partition(".")[0] in ("/*", "/*/"):
            return True
        draw = hash64(f"{self._run_id} {url}".encode()) % 1024 / 1024
        return draw < max(_LEAST_SHARE, (least / own.wasted) ** 2)

    def _yield(self, pattern: str) -> Yield:
        total = self._totals.get(pattern, _UNTRIED)
        if expected := self._expected.get(pattern):
            return total._replace(debt=total.debt + expected[0], wasted=total.wasted + expected[1])
        return total


def patterns_of(url: str) -> set[str]:
    return {family_of(url), section_of(url), _WHOLE_SITE}
