"""Workers that are jobs on Scrapyd nodes. What they achieve is read from the store."""

import logging
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

from filelock import FileLock

from crawler.config.nodes import Node, parse_node
from crawler.i18n import _
from crawler.store import warnings, workers
from crawler.store.location import Location
from crawler.store.warnings import WarningKind
from crawler.workers import scrapyd
from crawler.workers.context import WorkerContext
from crawler.workers.pool import MOST_DEATHS
from crawler.workers.scrapyd import NodeError

logger = logging.getLogger(__name__)

_LOOK_EVERY = 1.0
_RETRY_AFTER = 30.0
_FAILURES_FOR_A_NODE = 2


class ScrapydPool:
    """Nodes are asked in a thread, so that a slow one cannot silence the coordinator.

    The thread and `keep_up` take turns at this object's fields.
    """

    def __init__(self, job: WorkerContext, location: Location) -> None:
        self.relieves_coordinator = True
        self._job, self._location = job, location
        self._nodes = list(dict.fromkeys(map(parse_node, job.options.nodes)))
        self._wanted = min(job.options.workers or 1, job.options.concurrency)
        self._jobs: dict[str, Node] = {}
        self._silent: set[str] = set()
        self._deaths = 0
        self._failures: Counter[Node] = Counter()
        self._down_since: dict[Node, float] = {}
        self._troubles: dict[Node, str] = {}
        self._told: set[str] = set()
        self._thread = ThreadPoolExecutor(1)
        self._round: Future[dict[str, Node]] | None = None
        self._due = 0.0

    def keep_up(self) -> None:
        if self._round:
            if not self._round.done():
                return
            self._settle(self._round.result())
            self._round = None
        if self.relieves_coordinator and time.monotonic() >= self._due:
            self._round = self._thread.submit(self._make_round)

    def drop(self, name: str) -> None:
        self._silent.add(name)

    def close(self) -> None:
        """A job that is left would find its run over, but only after waiting in a queue."""
        self._thread.shutdown()
        for name in list(self._jobs):
            self._cancel(name)

    def _settle(self, ended: dict[str, Node]) -> None:
        db, failed = self._job.db, set()
        for name, node in ended.items():
            if workers.dismiss(db, name, died=True) or name in self._silent:
                self._deaths += 1
            elif node not in self._down_since:
                failed.add(node)
                message = _("A job on the node {node} ended without crawling. See its log there.")
                self._troubles[node] = message.format(node=node.label)
        self._failures.update(failed)
        self._due = 0 if ended else time.monotonic() + _LOOK_EVERY
        if not (ended or self._jobs):
            self.relieves_coordinator = False
            message = _("No node could crawl the site, so this machine did it alone.")
            warnings.add(db, WarningKind.NO_NODES, [message, *self._troubles.values()])
        warnings.add(db, WarningKind.WARNING, set(self._troubles.values()) - self._told)
        self._told.update(self._troubles.values())

    def _make_round(self) -> dict[str, Node]:
        """Return the jobs that have ended. If none has, start those that are missing."""
        ended = {name: node for name, node in self._jobs.items() if not self._is_alive(name, node)}
        for name in ended:
            self._cancel(name)
        if not ended and len(self._jobs) < self._wanted and self._deaths < MOST_DEATHS:
            self._start_jobs()
        return ended

    def _is_alive(self, name: str, node: Node) -> bool:
        if name in self._silent or node in self._down_since:
            return False
        try:
            return scrapyd.is_alive(node, name)
        except NodeError as error:
            self._set_down(node, error)
            return False

    def _cancel(self, name: str) -> None:
        if (node := self._jobs.pop(name)) not in self._down_since:
            with suppress(NodeError):
                scrapyd.cancel(node, name)

    def _start_jobs(self) -> None:
        # Sites that start together would otherwise all choose the same idle node.
        with FileLock(self._location.folder.parent / "nodes.lock"):
            loads = self._loads()
            while loads and len(self._jobs) < self._wanted:
                node, name = min(loads, key=loads.__getitem__), uuid4().hex
                try:
                    scrapyd.schedule(node, name, self._location.key)
                except NodeError as error:
                    self._set_down(node, error)
                    del loads[node]
                else:
                    logger.debug("Started job %s on the node %s", name, node.label)
                    self._jobs[name] = node
                    loads[node] += 1

    def _loads(self) -> dict[Node, int]:
        loads, lately = {}, time.monotonic() - _RETRY_AFTER
        for node in self._nodes:
            is_resting = self._down_since.get(node, lately) > lately
            if self._failures[node] < _FAILURES_FOR_A_NODE and not is_resting:
                try:
                    loads[node] = scrapyd.load(node)
                    self._down_since.pop(node, None)
                except NodeError as error:
                    self._set_down(node, error)
        return loads

    def _set_down(self, node: Node, error: NodeError) -> None:
        logger.debug("Not using a node: %s", error)
        self._down_since[node], self._troubles[node] = time.monotonic(), str(error)
