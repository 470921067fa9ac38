"""Links that a page draws anew at each request, such as a box of random articles."""

from collections.abc import Hashable, Sequence, Set


def count_random(draws: Sequence[Set[Hashable]]) -> int:
    """An upper estimate. It is doubled, because draws from a small pool share links by chance."""
    fixed = set(draws[0]).intersection(*draws)
    return 2 * (max(map(len, draws)) - len(fixed))
