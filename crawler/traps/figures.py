"""Tells a page's own figures, such as a draw or a reading, from what follows from its address."""

import re

from crawler.page import masks

_MOST_SERIES = 20_000
_A_ROW = 3
_LAST_NUMBER = re.compile(r"\d{1,15}(?=\D*\Z)")
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,9})?")
_POSITION = re.compile(
    r"\b(?:page|week|day|quarter|of)\s*\d+|\d+\s*(?:[页条项篇]|results|items|products|posts)"
)
_DAYS = tuple(map(float, range(2, 29)))

_Sample = tuple[int, tuple[float, ...]]


class Figures:
    def __init__(self) -> None:
        self._earlier: dict[str, tuple[_Sample, ...]] = {}
        """The last two pages of each series: addresses that differ in their last number."""

    def own(self, url: str, text: str) -> tuple[float, ...]:
        """The numbers in `text`, unless they are a calendar's or step with the address."""
        numbers = tuple(map(float, _NUMBER.findall(_POSITION.sub(" ", masks.undated(text)))))
        if not numbers or _has_days(numbers):
            return ()
        if not (last := _LAST_NUMBER.search(url, max(0, len(url) - 200))):
            return numbers
        if len(self._earlier) > _MOST_SERIES:
            self._earlier.clear()
        series, sample = url[: last.start()] + url[last.end() :], (int(last[0]), numbers)
        earlier = self._earlier.get(series, ())
        self._earlier[series] = (*earlier[-1:], sample)
        if len(earlier) < 2:
            # Alone, a number or two may as well be a filter's count.
            return numbers if len(numbers) >= _A_ROW or masks.has_price(text) else ()
        return () if _are_in_line(*earlier, sample) else numbers


def _has_days(numbers: tuple[float, ...]) -> bool:
    starts = [at for at, number in enumerate(numbers[:20]) if number == _DAYS[0]]
    return any(numbers[at : at + len(_DAYS)] == _DAYS for at in starts)


def _are_in_line(*samples: _Sample) -> bool:
    """Such as "41 to 60" on page 3, after "21 to 40" on page 2 and "1 to 20" on page 1."""
    (x1, first), (x2, second), (x3, third) = samples
    return len(first) == len(second) == len(third) and all(
        (b - a) * (x3 - x1) == (c - a) * (x2 - x1)
        for a, b, c in zip(first, second, third, strict=True)
    )
