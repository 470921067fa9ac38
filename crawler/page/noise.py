"""Takes out of a page's text what changes although nobody edited it."""

import re
from functools import cache, lru_cache

from crawler.page import phrases
from crawler.page.roles import BLOCK, INLINE, LINK, UNLINK

_RULES = [
    (frozenset(en.encode().split(b"|")), re.compile(zh), rule) for en, zh, rule in phrases.RULES
]
_WITHOUT_DIGITS = frozenset(phrases.WITHOUT_DIGITS.encode().split())
_ANY_ENGLISH = frozenset().union(*(english for english, _, _ in _RULES))
_ANY_OTHER = re.compile("|".join(other.pattern for _, other, _ in _RULES))
_DIGIT = ord("\t")
"""Stands for any digit. It parts words as a space does."""
_LETTERS = bytes(b if 97 <= b <= 122 else _DIGIT if 48 <= b <= 57 else 32 for b in range(256))
_LINKED = re.compile(f"{LINK}[^{LINK}{UNLINK}]*+{UNLINK}")
_WORDY = re.compile(r"\w")
_PROSE = 80
"""A longer stretch with no tag or bar in it is a sentence, and every number in it counts."""
_PROSE_RUN = re.compile(rf"([{INLINE}|｜·•：][^{INLINE}|｜·•：]{{{_PROSE + 1},}})")
_LONGEST_LABEL = 24


def steady_text(text: str) -> str:
    """`Content.text` without link text, counters and clocks."""
    steady: list[str] = []
    labels = []
    link_row = None
    for line in filter(None, map(str.strip, _LINKED.sub(LINK, text).split(BLOCK))):
        if line == link_row:
            continue
        if LINK in line:
            if phrases.BESIDE_LINK.fullmatch(line):
                link_row = line
                continue
            line = phrases.LINK_COUNT.sub(LINK, line)
        if len(line) <= _PROSE:
            if link_row and phrases.BARE_DATE.fullmatch(line):
                continue
            line, is_label = _short_line(line)
            if is_label:
                labels.append(len(steady))
        elif INLINE in line or "|" in line or "：" in line or "·" in line:
            line = _long_line(line)
        steady.append(line)
        link_row = None
    _drop_counts(steady, labels)
    return BLOCK.join(steady)


@lru_cache(maxsize=4096)
def _short_line(line: str) -> tuple[str, bool]:
    """The line without noise, and whether it is only a counter's label. Templates repeat lines."""
    label = line.lower()
    is_label = len(label) <= _LONGEST_LABEL and phrases.BARE_LABEL.fullmatch(label)
    return _without_noise(line), bool(is_label)


def _long_line(line: str) -> str:
    if not _cues(line.lower()):
        return line
    pieces = _PROSE_RUN.split(INLINE + " ".join(line.split()))
    pieces[::2] = map(_without_noise, pieces[::2])
    return "".join(pieces)


def _cues(lower: str) -> list[str]:
    """The rules worth trying. Each costs many times more than this look."""
    letters = lower.encode("ascii", "replace").translate(_LETTERS)
    split = letters.split()
    if lower.isascii() and _DIGIT not in letters and _WITHOUT_DIGITS.isdisjoint(split):
        return []
    words = _ANY_ENGLISH.intersection(split)
    has_other = (":" in lower or not lower.isascii()) and _ANY_OTHER.search(lower)
    if not words and not has_other:
        return []
    return [
        rule
        for english, other, rule in _RULES
        if not english.isdisjoint(words) or (has_other and other.search(lower))
    ]


def _without_noise(line: str) -> str:
    lower = line.lower()
    rules = _cues(lower)
    if not rules:
        return line
    quiet = plain = " ".join(lower.split())
    for rule in rules:
        quiet = _compiled(rule).sub(INLINE, quiet)
    if quiet == plain:
        return line
    return quiet if _WORDY.search(quiet) else ""


@cache
def _compiled(rule: str) -> re.Pattern[str]:
    return re.compile(rule, re.VERBOSE)


def _drop_counts(lines: list[str], labels: list[int]) -> None:
    """Counters whose label and number have a cell each. The number mostly comes second."""
    for label in reversed(labels):
        for at in (label + 1, label - 1):
            if 0 <= at < len(lines) and phrases.BARE_COUNT.fullmatch(lines[at].lower()):
                lines[at] = ""
                break
