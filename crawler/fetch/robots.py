"""robots.txt, by RFC 9309.

Protego cannot say which line decided, takes text and so loses the bytes of a GBK path, and
re-quotes the URL on every call. Here a robot's rules become one regex, best rule first.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.i18n import _
from crawler.urls.escapes import comparable, escape_bytes, escape_forbidden
from crawler.urls.globs import spellings, wildcard_regex
from crawler.urls.site import target_of

SIZE_LIMIT = 500 * 1024  # Section 2.5.

# Stray BOMs and spaces, a missing colon or a Chinese one (UTF-8 or GBK) leave the meaning clear.
_RECORD = re.compile(
    rb"(?:\s|\xef(?:\xbb\xbf?)?|\xc2\xa0|\xe3\x80\x80)*+"
    rb"(user[-_ ]?agent|allow|diss?all?ow|crawl-delay|site-?map)"
    rb"(?:\s*+(?::|\xef\xbc\x9a|\xa3\xba)|\s(?=\s*+\S++\s*+(?:#|$)))([^#]*)",
    re.IGNORECASE,
)
_PRODUCT_TOKEN = re.compile(r"[a-z0-9_-]+|\*(?!\S)|")
_SECONDS = re.compile(rb"\d{1,9}(?:\.\d*)?|\.\d+")


class _PathRule(NamedTuple):
    number: int
    allows: bool
    pattern: bytes


@dataclass
class _Group:
    rules: list[_PathRule] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)


class Robots:
    """Lines that are no records are skipped."""

    def __init__(self, body: bytes) -> None:
        self.sitemaps: list[str] = []
        self._groups: dict[str, list[_Group]] = defaultdict(list)
        self._matchers: dict[str, tuple[re.Pattern[str], list[_PathRule]]] = {}
        group, naming = _Group(), False
        for number, name, value in _records(body):
            if name.startswith(b"site"):
                if value:
                    self.sitemaps.append(escape_bytes(value))
            elif name.startswith(b"user"):
                if not naming:
                    group, naming = _Group(), True
                groups = self._groups[_token(value.decode("latin-1"))]
                if not groups or groups[-1] is not group:
                    groups.append(group)
            else:
                naming = False
                if name == b"crawl-delay":
                    if seconds := _SECONDS.match(value):
                        group.delays.append(float(seconds[0]))
                elif value:
                    group.rules.append(_PathRule(number, name == b"allow", value))

    def forbids(self, url: str, robot: str) -> str | None:
        """The line that keeps `robot` from a resolved URL, if any does."""
        regex, rules = self._matchers.get(robot) or self._compile(robot)
        if not rules:
            return None
        target = target_of(url)
        found = regex.match(comparable(target))
        if found is None:
            return None
        rule = rules[(found.lastindex or 0) - 1]
        if rule.allows or target == "/robots.txt":
            return None
        line = "Disallow: " + _as_written(rule.pattern)
        return _("line {number}: {line}").format(number=rule.number, line=line)

    def crawl_delay(self, robot: str) -> float | None:
        delays = (delay for group in self._groups_for(robot) for delay in group.delays)
        return max(delays, default=0) or None

    def _groups_for(self, robot: str) -> list[_Group]:
        """Section 2.2.1: all the groups that name the robot, or else those for every robot."""
        return self._groups.get(_token(robot) or "*") or self._groups.get("*", [])

    def _compile(self, robot: str) -> tuple[re.Pattern[str], list[_PathRule]]:
        ranked = sorted(
            (
                (pattern, rule)
                for group in self._groups_for(robot)
                for rule in group.rules
                for pattern in _spellings(rule.pattern)
            ),
            # Section 2.2.2: the longest pattern wins, and Allow wins a tie.
            key=lambda pair: (-len(comparable(escape_forbidden(pair[0]))), not pair[1].allows),
        )
        # The empty group at the end of each alternative tells which one matched.
        regex = "|".join(
            wildcard_regex(pattern.removesuffix("$"), to_the_end=pattern.endswith("$")) + "()"
            for pattern, _rule in ranked
        )
        self._matchers[robot] = re.compile(regex), [rule for _pattern, rule in ranked]
        return self._matchers[robot]


def is_robots_txt(body: bytes) -> bool:
    """Whether it is meant as one, unlike a firewall's page, which may well quote a User-Agent."""
    records = {number: (name, value) for number, name, value in _records(body)}
    names = {name for name, _value in records.values()}
    agents = {name for name in names if name.startswith(b"user")}
    if agents and agents != names:
        return True
    lines = [(number, line.strip()) for number, line in _lines(body)]
    if any(line.startswith(b"<") for _number, line in lines):
        return False
    if any(name.startswith(b"site") and b"/" in value for name, value in records.values()):
        return True
    return all(number in records for number, line in lines if line[:1] not in (b"", b"#"))


def _records(body: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    for number, line in _lines(body):
        if record := _RECORD.match(line):
            yield number, record[1].lower(), record[2].strip()


def _lines(body: bytes) -> Iterator[tuple[int, bytes]]:
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        body = body.decode("utf-16", "replace").encode()
    lines = body[: SIZE_LIMIT + 1].splitlines(keepends=True)
    if len(body) > SIZE_LIMIT and not lines[-1].endswith((b"\n", b"\r")):
        lines.pop()  # Cut short, "Disallow: /a/b" could forbid the whole site.
    return enumerate((line.removeprefix(codecs.BOM_UTF8) for line in lines), 1)


def _token(agent: str) -> str:
    found = _PRODUCT_TOKEN.match(agent.strip().lower())
    return found[0] if found else ""


def _spellings(pattern: bytes) -> list[str]:
    """The file's own bytes, and the same words in the other charset that links may use."""
    found = {escape_bytes(pattern)}
    for charset in ("utf-8", "gb18030"):
        if "\ufffd" not in (text := pattern.decode(charset, "replace")):
            found.update(spellings(text))
    return sorted(found)


def _as_written(pattern: bytes) -> str:
    text = pattern.decode(errors="surrogateescape")
    return text if text.isprintable() else escape_forbidden(escape_bytes(pattern))
