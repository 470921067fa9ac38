"""Percent-encoding: the least that makes a URL valid, and one form in which to compare URLs."""

import re
import string
from urllib.parse import quote

# RFC 3986 sections 3.3 and 3.4: anything else in a path or query must be escaped.
_FORBIDDEN = re.compile(r"[^A-Za-z0-9\-._~!$&'()*+,;=:@/?%]+|%(?![0-9A-Fa-f]{2})")
_SUSPECT = re.compile(r"[^A-Za-z0-9\-._~!$&'()*+,;=:@/?%]")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_ESCAPES = re.compile(r"%(?:[0-7][0-9A-Fa-f]|[89A-Fa-f][0-9A-Fa-f](?:%[89A-Fa-f][0-9A-Fa-f])*)")
# The unreserved characters, the two that RFC 9309 patterns can only name by their escape, and
# the apostrophe, which browsers escape in a query but not in a path.
_NEEDLESS = {f"%{ord(c):02X}": c for c in string.ascii_letters + string.digits + "-._~*$'"}


def escape_forbidden(target: str) -> str:
    """Escape what RFC 3986 forbids in a path and query, and leave the rest byte for byte."""
    if _SUSPECT.search(target) or ("%" in target and _LONE_PERCENT.search(target)):
        return _FORBIDDEN.sub(lambda found: quote(found[0], errors="replace"), target)
    return target


def escape_bytes(raw: bytes) -> str:
    """Escape the bytes beyond ASCII as they are, whatever their charset."""
    return quote(raw, safe=bytes(range(128)))


def comparable(target: str) -> str:
    """One form for all the ways to escape the same path and query. Never listed or requested."""
    return _ESCAPES.sub(_unify, target) if "%" in target else target


def _unify(found: re.Match[str]) -> str:
    escapes = found[0].upper()
    return _NEEDLESS.get(escapes, escapes)
