"""The valid name that a mistyped one was probably meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(typed: str, names: Iterable[str]) -> str | None:
    # Leading dashes would make every option look like every other.
    by_stem = {name.lstrip("-"): name for name in names}
    stem = typed.lstrip("-").lower()
    matches = get_close_matches(stem, by_stem, n=1) or [
        name for name in by_stem if len(stem) > 2 and stem in name
    ]
    return by_stem[matches[0]] if matches else None
