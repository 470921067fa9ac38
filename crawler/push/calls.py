"""What calls to Baidu and to IndexNow have in common."""

import json
import os
import time
from typing import Any

from crawler.errors import SitecombError
from crawler.fetch.messages import Response
from crawler.i18n import _
from crawler.printable import printable

TIMEOUT = 30
PAUSES = (1, 3)
"""Seconds before the second and the third try."""
TAKEN_AT_ONCE = 100_000
"""URLs read from the queue in one go. Each read passes over those that were sent before."""


class RefusedError(SitecombError):
    """The engine does not accept the token, the key or the site."""


class Patience:
    """Pauses after a passing failure, and gives up after several in a row."""

    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._failures = 0

    def reset(self) -> None:
        self._failures = 0

    def wait_after(self, response: Response) -> None:
        if self._failures == len(PAUSES):
            raise unavailable(self._engine, response)
        time.sleep(PAUSES[self._failures])
        self._failures += 1


def endpoint(variable: str, default: str) -> str:
    return os.environ.get(variable, "").strip() or default


def json_of(response: Response) -> dict[str, Any]:
    """Empty unless the body is a JSON object."""
    try:
        answer = json.loads(response.body[: 8 << 20])
    except (ValueError, RecursionError):
        return {}
    return answer if isinstance(answer, dict) else {}


def is_unanswered(response: Response) -> bool:
    """The call left, and nothing tells whether the engine acted on it."""
    return response.transport_error is not None and response.sent and response.status < 300


def describe(response: Response) -> str:
    if response.transport_error:
        return response.detail or response.transport_error.value
    answer = json_of(response)
    words = answer.get("message") or answer.get("errorCode") or ""
    return printable(f"HTTP {response.status} {words}".strip())


def unavailable(engine: str, response: Response) -> SitecombError:
    message = _(
        "{engine} gave no usable answer ({detail}). Check this machine's network and proxy, "
        "or push again later."
    )
    return SitecombError(message.format(engine=engine, detail=describe(response)))
