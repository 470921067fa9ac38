"""The few calls of Scrapyd's API that we need. They use no proxy and follow no redirect."""

import json
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlencode

from crawler import debug_log
from crawler.config.nodes import Node
from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.workers.release import LABEL, release

PROJECT = "sitecomb"
_SPIDER = "sitemap"
_TIMEOUT = 20
_CONNECT_TIMEOUT = 4
_LONGEST_ANSWER = 1 << 20


class NodeError(SitecombError):
    pass


def load(node: Node) -> int:
    """The jobs that are running or waiting there."""
    answer = _call(node, "GET", "daemonstatus")
    return sum(n for n in (answer.get("running"), answer.get("pending")) if isinstance(n, int))


def schedule(node: Node, job: str, site_key: str) -> None:
    _check_release(node)
    arguments = {"jobid": job, "site": site_key, "release": release()}
    if debug_log.is_on():
        arguments["setting"] = "LOG_LEVEL=DEBUG"
    _call(node, "POST", "schedule", project=PROJECT, spider=_SPIDER, **arguments)


def other_release(node: str, nodes_release: str | None, ours: str | None) -> NodeError:
    message = _(
        "The node {node} has another release of sitecomb ({theirs}) than the coordinator ({ours}). "
        "Install the same on both, and restart Scrapyd."
    )
    older = _("an older one")
    return NodeError(message.format(node=node, theirs=nodes_release or older, ours=ours or older))


def _check_release(node: Node) -> None:
    listed = _call(node, "GET", "listspiders", project=PROJECT).get("spiders")
    names = map(str, listed) if isinstance(listed, list) else ()
    theirs = next((name.removeprefix(LABEL) for name in names if name.startswith(LABEL)), None)
    if theirs != release():
        raise other_release(node.label, theirs and theirs[:100], release())


def is_alive(node: Node, job: str) -> bool:
    return _call(node, "GET", "status", job=job).get("currstate") in ("pending", "running")


def cancel(node: Node, job: str) -> None:
    _call(node, "POST", "cancel", project=PROJECT, job=job, signal="KILL")


def _call(node: Node, method: str, service: str, **arguments: str) -> dict[str, Any]:
    try:
        status, body = _exchange(node, method, f"{node.folder}{service}.json", urlencode(arguments))
    except (OSError, HTTPException) as error:
        message = _("The node {node} does not answer ({error}). Check that Scrapyd runs there.")
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise NodeError(message.format(node=node.label, error=cause)) from None
    if status in (401, 403):
        message = _("The node {node} refuses the password. Copy it from its scrapy.cfg.")
        raise NodeError(message.format(node=node.label))
    try:
        answer: dict[str, Any] = dict(json.loads(body))
    except (ValueError, TypeError, RecursionError):
        answer = {}
    if answer.get("status") != "ok":
        message = _(
            "The node {node} takes no job ({error}). It needs Scrapyd 1.6 or newer, sitecomb, "
            "and `sitecomb = crawler.settings` under [settings] in its scrapy.cfg."
        )
        cause = str(answer.get("message") or status).strip().rpartition("\n")[2][:200]
        raise NodeError(message.format(node=node.label, error=cause))
    return answer


def _exchange(node: Node, method: str, path: str, form: str) -> tuple[int, bytes]:
    headers = {
        "Authorization": "Basic " + b64encode(node.login.get_secret_value().encode()).decode(),
        "Content-Type": "application/x-www-form-urlencoded",
    }
    kind = HTTPSConnection if node.is_secure else HTTPConnection
    with closing(kind(node.host, node.port, timeout=_CONNECT_TIMEOUT)) as connection:
        connection.connect()
        connection.sock.settimeout(_TIMEOUT)
        if method == "GET":
            connection.request(method, f"{path}?{form}", headers=headers)
        else:
            connection.request(method, path, form, headers)
        with connection.getresponse() as response:
            return response.status, response.read(_LONGEST_ANSWER)
