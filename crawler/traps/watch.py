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
from crawler.store.traps import Yield

LEAST_SAMPLE = 8

_WHOLE_SITE = "*"
_FAMILY_LIMIT = 120
_SECTION_LIMIT = 180
_SITE_LIMIT = 400
_FIND_PAYS = 60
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

    def expect(self, url: str, is_wasted: bool) -> None:
        """A page gave no new text. Whether its links make up for that is known at the commit."""
        self._is_wary = True
        for pattern in patterns_of(url):
            self._expected[pattern][0] += 1
            self._expected[pattern][1] += is_wasted

    def settle(self, totals: Mapping[str, Yield]) -> None:
        """Take the store's totals in the place of what was expected."""
        if len(self._totals) > _MOST_FAMILIES:
            self._totals = {name: each for name, each in self._totals.items() if each.debt}
        self._totals |= totals
        self._expected.clear()
        self._is_wary = any(each.debt or each.wasted for each in totals.values()) or self._is_wary

    def may_skip(self, url: str, is_answered: bool) -> bool:
        """A first look, without the store: it does not know what links to the page."""
        return self._is_wary and self.verdict(url, None if is_answered else url) is not None

    def verdict(self, url: str, barren_parent: str | None) -> Verdict | None:
        """Why the page is not worth a request."""
        family, section = family_of(url), section_of(url)
        own = self._yield(family)
        if not self._is_in_sample(url, family, own):
            return Verdict(Reason.SAMPLED, family)
        if barren_parent is None or (own.finds and own.debt < _HEALTHY_DEBT):
            return None
        # A family that has not been tried gets its chance, unless they are endless themselves.
        slack = 1 if own.debt else 1.5
        is_over = (
            own.debt >= _FAMILY_LIMIT
            or self._yield(section).debt >= _SECTION_LIMIT * slack
            or self._yield(_WHOLE_SITE).debt >= _SITE_LIMIT * slack
        )
        if not is_over:
            return None
        return Verdict(Reason.TRAP, family if own.debt >= _FAMILY_LIMIT else section)

    def _is_in_sample(self, url: str, family: str, own: Yield) -> bool:
        """The more was wasted, the fewer are requested; each run draws others."""
        least = LEAST_SAMPLE * 4**own.finds if own.finds < 2 else own.wasted
        # Pages at the root that share only their ending have nothing in common.
        if own.wasted <= least or family.partition(".")[0] in ("/*", "/*/"):
            return True
        draw = hash64(f"{self._run_id} {url}".encode()) % 1024 / 1024
        return draw < max(_LEAST_SHARE, (least / own.wasted) ** 2)

    def _yield(self, pattern: str) -> Yield:
        total = self._totals.get(pattern, _UNTRIED)
        if expected := self._expected.get(pattern):
            return Yield(total.debt + expected[0], total.finds, total.wasted + expected[1])
        return total


def patterns_of(url: str) -> set[str]:
    return {family_of(url), section_of(url), _WHOLE_SITE}


def yields_of(
    finds: Iterable[str], leading: Iterable[str], barren: Iterable[str], wasted: Iterable[str]
) -> dict[str, Yield]:
    """What these URLs add to their families. `leading` pages show finds that are known already."""
    changes: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for urls, (debt, found, waste) in (
        (finds, (-_FIND_PAYS, 1, 0)),
        (leading, (0, 1, 0)),
        (barren, (1, 0, 0)),
        (wasted, (0, 0, 1)),
    ):
        for url in urls:
            for pattern in patterns_of(url):
                change = changes[pattern]
                change[0] += debt
                change[1] += found
                change[2] += waste
    return {pattern: Yield(*change) for pattern, change in changes.items()}
