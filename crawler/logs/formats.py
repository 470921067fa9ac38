"""From the lines of a log to the hits of clients that claim to be a spider.

Most lines are visitors'. They are only counted, a block at a time, and never taken apart.
"""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple

from xxhash import xxh32_intdigest

from crawler.clock import DAY
from crawler.logs.spiders import SPIDERS

ID_BITS = 31
_MOST_REPEATS_KEPT = 5000
_MONTHS = b"jan feb mar apr may jun jul aug sep oct nov dec".split()

# The combined format, which nginx, Apache and 宝塔 share. More fields may follow the agent.
_COMBINED_END = re.compile(rb'\] "[^"]*+" \d\d\d [^"]*+"[^"]*+" "[^"]*+".*+\n()')
_COMBINED = re.compile(
    rb'([^\[]{1,400}+)\[([^\]]{19,32}+)\] "([A-Z]{1,20}+) ([^"]*+)" '
    rb'([1-5]\d\d) [^"]*+"[^"]*+" "([^"]*+)"'
)
_COMMON = re.compile(rb'\] "[^"]*+" \d\d\d [^"\n]++(?:"[^"\n]*+"[^"\n]*+)?\n')
# What syslog or a container's runtime puts before a line.
_PREFIX = re.compile(rb"^(?:.* [\w.-]+: |\d{4}-\d\d-\d\dT\S+ (?:stdout F )?)")
_ESCAPE = re.compile(rb"\\x([0-9A-Fa-f]{2})")
_NOT_A_RECORD = re.compile(rb"\n(?=[ \t\r]*+\n|#)")

_W3C_HEADER = re.compile(rb"^#Fields:(.*)\n", re.MULTILINE)
_W3C_NEEDED = {"date", "time", "c-ip", "cs-uri-stem", "sc-status"}
_W3C_AGENT = "cs(user-agent)"
_W3C_SHAPES = {"date": rb"\d{4}-\d\d-\d\d", "sc-status": rb"\d\d\d"}
# A line that is cut inside one of these would still look whole.
_W3C_OPEN_ENDED = {"c-ip", "cs-host", "cs-uri-stem", "cs-uri-query"}


class Hit(NamedTuple):
    id: int
    """The time, above `ID_BITS` of hash. One request has one id, in whatever file it stands."""
    engine: str
    address: str
    host: str
    """Empty where the log does not say."""
    target: bytes
    """Empty unless the request asked for a page, by GET or HEAD."""
    status: int


@dataclass
class Context:
    """What the lines so far mean for those that follow."""

    fields: list[str] = field(default_factory=list)
    """The columns of a W3C log."""
    recent: dict[str, list[int]] = field(default_factory=dict)
    """By engine, the ids of the last second seen. Equal lines in one second are several visits."""


class LogParser:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.good_lines = self.bad_lines = 0
        self.lacks_agent = False
        """Some lines were an access log's, but had no user agent."""
        self._latest = time.time() + 2 * DAY

    def parse(self, block: bytes) -> list[Hit]:
        """`block` is whole lines."""
        pieces = _W3C_HEADER.split(block) if b"#" in block and b"#Fields:" in block else [block]
        hits = self._parse_records(pieces[0])
        for header, records in zip(pieces[1::2], pieces[2::2], strict=True):
            self.context.fields = header.decode("latin-1").lower().split()[:100]
            hits += self._parse_records(records)
        return hits

    def parse_unfinished(self, line: bytes) -> list[Hit]:
        """A last line with no line end counts if nothing that matters can be missing from it."""
        if _W3C_OPEN_ENDED.intersection(self.context.fields[-1:]):
            return []
        before = self.bad_lines, self.lacks_agent
        hits = self.parse(line + b"\n")
        self.bad_lines, self.lacks_agent = before
        return hits

    def _parse_records(self, block: bytes) -> list[Hit]:
        if fields := self.context.fields:
            shape, read = _w3c_shape(tuple(fields)), self._read_w3c
            self.lacks_agent |= _W3C_AGENT not in fields
        else:
            if b"\\" in block:  # Apache's escapes, as nginx writes them.
                block = block.replace(b"\\\\", b"\\x5C").replace(b'\\"', b"\\x22")
            shape, read = _COMBINED_END, self._read_combined
        good = len(shape.findall(block))
        self.lacks_agent |= not good and bool(_COMMON.search(block))
        if others := block.count(b"\n") - good:
            self.bad_lines += max(0, others - _NOT_A_RECORD.subn(b"", b"\n" + block)[1])
        self.good_lines += good

        hits: list[Hit] = []
        for engine, spider in SPIDERS.items() if good else ():
            recent = _Repeats(self.context.recent.get(engine, []))
            for line in _lines_with(spider.mark, block):
                try:
                    stamp, address, host, method, target, status, agent = read(line)
                    if _engine_of(agent) != engine:
                        continue
                    if not 0 < (moment := _moment(stamp)) < self._latest:
                        raise ValueError
                except ValueError:
                    if shape.search(line):
                        self.good_lines -= 1
                        self.bad_lines += 1
                    continue
                seed = _seed(engine, address, host, method) + status
                id = recent.unique(moment, xxh32_intdigest(target, seed))
                asked = target if method in (b"GET", b"HEAD") else b""
                hits.append(Hit(id, engine, address, host, asked, status))
            self.context.recent[engine] = recent.ids()
        return hits

    def _read_combined(self, line: bytes) -> "_Record":
        found = _COMBINED.match(line)
        if not found:
            raise ValueError
        client, stamp, method, request, status, agent = found.groups()
        target = request.rpartition(b" HTTP/")[0] or request
        if b"\\" in target:
            target = _ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), target)
        address, host = _address_and_host(client)
        return stamp, address, host, method, target, int(status), agent

    def _read_w3c(self, line: bytes) -> "_Record":
        values = dict(zip(self.context.fields, line.split(), strict=True))
        # IIS writes the path unescaped, and the query as it came.
        target = values["cs-uri-stem"].replace(b"#", b"%23").replace(b"?", b"%3F")
        if (query := values.get("cs-uri-query", b"-")) != b"-":
            target += b"?" + query
        return (
            values["date"] + b"T" + values["time"] + b"Z",
            values["c-ip"][:100].decode("latin-1"),
            values.get("cs-host", b"-")[:300].decode("latin-1").strip("-"),
            values.get("cs-method", b"GET")[:20],
            target,
            int(values["sc-status"]),
            values[_W3C_AGENT],
        )


_Record = tuple[bytes, str, str, bytes, bytes, int, bytes]
"""Time, address, host, method, target, status and agent."""


class _Repeats:
    """Gives the second and later copies of a line ids of their own."""

    def __init__(self, ids: list[int]) -> None:
        self._moment = ids[0] >> ID_BITS if ids else 0
        self._taken = dict.fromkeys(ids, 0)

    def unique(self, moment: int, digest: int) -> int:
        if moment != self._moment:
            self._moment, self._taken = moment, {}
        taken, mask = self._taken, (1 << ID_BITS) - 1
        id = first = moment << ID_BITS | digest & mask
        while id in taken:
            taken[first] += 1
            id = moment << ID_BITS | (digest + taken[first]) & mask
        taken[id] = 0
        if len(taken) > _MOST_REPEATS_KEPT:
            taken.clear()
        return id

    def ids(self) -> list[int]:
        return list(self._taken)


@lru_cache(maxsize=1024)
def _seed(engine: str, address: str, host: str, method: bytes) -> int:
    return xxh32_intdigest(f"{engine} {address} {host} ".encode() + method) >> 1


def _lines_with(mark: bytes, block: bytes) -> Iterator[bytes]:
    end = 0
    while (at := block.find(mark, end)) >= 0:
        end = block.index(b"\n", at) + 1
        yield block[block.rfind(b"\n", 0, at) + 1 : end]


@lru_cache(maxsize=64)
def _engine_of(agent: bytes) -> str | None:
    for engine, spider in SPIDERS.items():
        if spider.mark in agent:
            return engine
    return None


@lru_cache(maxsize=8)
def _w3c_shape(fields: tuple[str, ...]) -> re.Pattern[bytes]:
    if not _W3C_NEEDED | {_W3C_AGENT} <= set(fields):
        return re.compile(rb"(?!)")
    values = b" ".join(_W3C_SHAPES.get(name, rb"[^ \n]++") for name in fields)
    return re.compile(rb"^(?!#)" + values + rb"[ \t\r]*+\n()", re.MULTILINE)


@lru_cache(maxsize=4096)
def _address_and_host(client: bytes) -> tuple[str, str]:
    """From `ADDRESS - USER`, with a host before it (vhost_combined) or after the address."""
    client = _PREFIX.sub(b"", client, count=1).replace(b'"', b"")
    first, second, *rest = client.decode("latin-1").split()
    if first.endswith(","):  # X-Forwarded-For in the place of the address.
        return first[:-1], ""
    if len(rest) > 1 and second != "-" and (_is_address(second) or not _is_address(first)):
        return second, first.strip("-")
    return first, second if "." in second else ""


def _is_address(text: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(text))
    return False


def _moment(stamp: bytes) -> int:
    """From `02/Jan/2026:03:04:05 +0800`, or from ISO 8601 with a zone."""
    if stamp[2:3] == b"/":
        return _hour(stamp[:14], stamp[21:]) + 60 * int(stamp[15:17]) + int(stamp[18:20])
    return _from_iso(stamp)


@lru_cache(maxsize=64)
def _hour(stamp: bytes, zone: bytes) -> int:
    # strptime would read the month in the language of the locale.
    month = _MONTHS.index(stamp[3:6].lower()) + 1
    return _from_iso(b"%s-%02d-%sT%s%s" % (stamp[7:11], month, stamp[:2], stamp[12:14], zone))


def _from_iso(stamp: bytes) -> int:
    moment = datetime.fromisoformat(stamp.decode("ascii"))
    if moment.tzinfo is None:
        raise ValueError
    return int(moment.timestamp())
