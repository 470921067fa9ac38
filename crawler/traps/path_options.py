"""Which segments of a path are filters, as in /shop/red/large/, and which are folders.

A folder has one depth. Filters are all offered by the same unfiltered page, and turn up again
further down.
"""

from collections.abc import Collection

from crawler.traps.address import SEGMENT, Address
from crawler.traps.memory import Recent


class PathOptions:
    def __init__(self) -> None:
        self._depths: Recent[int, tuple[int, int]] = Recent(20_000)

    def learn(
        self, page: Address, variants: Collection[Address], known: bool
    ) -> tuple[set[str], set[str]]:
        """The segments that look like filters: those of `page`, and those that variants add.

        Where filters are `known` to exist, this process may have missed the unfiltered page.
        """
        own = self._note(page, _names(page))
        offered: dict[str, tuple[int, int]] = {}
        for to in variants:
            if page.segments[:1] == to.segments[:1]:
                offered |= self._note(to, _names(to) - own.keys())
        tops = {top for top, bottom in (own | offered).values() if top < bottom}
        if tops and not known:
            tops = {min(tops)}
        return (
            {name for name, (top, _) in own.items() if top in tops},
            {name for name, (top, bottom) in offered.items() if top in tops and top < bottom},
        )

    def _note(self, address: Address, names: set[str]) -> dict[str, tuple[int, int]]:
        """The least and the greatest depth of the paths in which each name was seen."""
        depth, ranges = len(address.terms), {}
        for name in names:
            key = hash((address.segments[0], name))
            top, bottom = self._depths.get(key) or (depth, depth)
            ranges[name] = (min(top, depth), max(bottom, depth))
            self._depths.swap(key, ranges[name])
        return ranges


def _names(address: Address) -> set[str]:
    return {name for slot, name in address.terms if slot == SEGMENT} - set(address.segments[:1])
