"""What the calls to all engines have in common."""

import json
import logging
import os
import time
from typing import Any

from crawler.errors import SitecombError
from crawler.fetch.messages import Response
from crawler.fetch.retries import retry_after
from crawler.i18n import _
from crawler.printable import printable
from crawler.store.push_log import PushLog

logger = logging.getLogger(__name__)

TIMEOUT = 30
PAUSES = (1, 3)
"""Seconds before the second and the third try."""
TAKEN_AT_ONCE = 100_000
"""URLs read from the queue in one go. Each read passes over those that were sent before."""
_LONGEST_WAIT = 30


class RefusedError(SitecombError):
    """The engine does not accept the token, the key or the site."""


class Backoff:
    """Pauses after a passing failure, and gives up after several in a row."""

    def __init__(self, engine: str, log: PushLog) -> None:
        self._engine, self._log = engine, log
        self._failures = 0

    def reset(self) -> None:
        self._failures = 0

    def wait_after(self, response: Response) -> None:
        if not self.waited(response):
            raise unavailable(self._engine, response)

    def waited(self, response: Response) -> bool:
        """False if it is time to give up. Later pushes then obey the Retry-After."""
        asked = retry_after(response)
        if self._failures == len(PAUSES) or asked > _LONGEST_WAIT:
            if asked:
                self._log.pause(asked)
            return False
        time.sleep(max(PAUSES[self._failures], asked))
        self._failures += 1
        return True


def post(url: str, body: str, content_type: str) -> Response:
    from crawler.fetch.once import fetch_once  # Commands that only name the engines need no curl.

    headers = {"Content-Type": content_type}
    response = fetch_once(url, body=body.encode(), headers=headers, timeout=TIMEOUT)
    # The query may hold the token.
    outcome = response.transport_error or response.status
    logger.debug("Pushed %d bytes to %s: %s", len(body), url.partition("?")[0], outcome)
    return response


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
