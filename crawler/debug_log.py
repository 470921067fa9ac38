"""The log behind `--verbose`: the standard logger "crawler", with no secret in its records."""

import json
import logging
import re
from typing import IO
from urllib.parse import quote

from crawler.printable import printable

_LOGGER = logging.getLogger("crawler")
_FORMAT = "%(asctime)s %(process)d [%(name)s] %(message)s"
_MASK = "***"
_SHORTEST_SECRET = 4
"""Masking every "1" or "on" would spoil the log and hide nothing."""

_USER_INFO = re.compile(r"(?<=//)[^/?#\s]*@")
# Also where an address is escaped inside another's query.
_PARAMETER = re.compile(
    r"(?:(?<=[?&;#])|(?<=%3F)|(?<=%26))(?P<name>[\w.\[\]-]{1,64})(?:=|%3D)", re.I
)
_END_OF_VALUE = re.compile(r"[&;#\s]")
_SECRET_NAME = re.compile(
    r"token|secret|pass|pwd|auth(?!or(?!i))|sig(?:n|$)|nonce|sess|credential|ticket|jwt|csrf|xsrf"
    r"|hmac|(?:key|sid|code|hash|otp)$",
    re.I,
)
_OPAQUE = re.compile(r"[A-Za-z0-9]{20}")

_secrets: set[str] = set()


def hide(*secrets: str | None) -> None:
    """Keep these out of the log wherever they turn up, as when a site echoes one in a link."""
    for secret in secrets:
        if secret and len(secret) >= _SHORTEST_SECRET:
            _secrets.update((secret, quote(secret), quote(secret, safe="")))


def masked(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, _MASK)
    text = _USER_INFO.sub(_MASK + "@", text)
    kept, done = [], 0
    for parameter in _PARAMETER.finditer(text):
        is_secret = _SECRET_NAME.search(parameter["name"]) or _OPAQUE.match(text, parameter.end())
        if is_secret and parameter.start() >= done:
            kept += [text[done : parameter.end()], _MASK]
            end = _END_OF_VALUE.search(text, parameter.end())
            done = end.start() if end else len(text)
    return printable("".join(kept) + text[done:])


class _Masker(logging.Handler):
    """As the logger's first handler it rewrites each record before any other handler sees it."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            record.msg, record.args = masked(record.getMessage()), None
        except Exception:
            record.msg, record.args = masked(str(record.msg)), None


class _ForCoordinator(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = ("name", "levelno", "levelname", "msg", "process", "created", "msecs")
        return json.dumps({name: getattr(record, name) for name in fields})


_LOGGER.handlers.insert(0, _Masker())


def is_on() -> bool:
    return _LOGGER.isEnabledFor(logging.DEBUG)


def write_to(stream: IO[str], for_coordinator: bool = False) -> None:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(_ForCoordinator() if for_coordinator else logging.Formatter(_FORMAT))
    _LOGGER.handlers[1:] = [handler]
    _LOGGER.setLevel(logging.DEBUG)


def relay(stream: IO[bytes]) -> None:
    """Log a worker's records as this process's own, until the worker ends."""
    with stream:
        for line in stream:
            try:
                record = logging.makeLogRecord(json.loads(line))
            except (ValueError, TypeError):
                continue  # A killed worker leaves half a line.
            logging.getLogger(record.name).handle(record)
