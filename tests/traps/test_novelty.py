"""What a process remembers of the pages that it has read."""

import random

from crawler.traps.novelty import Novelty


def test_no_page_of_a_large_site_is_a_copy_by_chance():
    novelty, dice = Novelty(), random.Random(1)
    bodies = [dice.getrandbits(63) for _ in range(120_000)]
    assert not any(map(novelty.is_copy, bodies))
    assert novelty.is_copy(bodies[-1])
