"""The engines that can be pushed to. Each is one module, behind `Target`."""

from typing import ClassVar, Protocol

from crawler.config.keys import PushKeys
from crawler.push.baidu import Baidu
from crawler.push.indexnow import IndexNow
from crawler.push.result import PushResult
from crawler.store.database import Database
from crawler.store.push_queue import PushQueue, Selection


class Target(Protocol):
    """One push to one engine."""

    name: ClassVar[str]
    """In the state and in JSON."""
    title: ClassVar[str]
    """For people, before translation."""
    has_quota: ClassVar[bool]
    result: PushResult

    @staticmethod
    def secret_in(keys: PushKeys) -> str | None:
        """The engine is pushed to wherever this is set."""

    def __init__(self, db: Database, selection: Selection, secret: str) -> None: ...

    @property
    def queue(self) -> PushQueue: ...

    def send(self) -> None:
        """Send what the engine takes now. `result` holds what was done, even after an error."""


TARGETS: dict[str, type[Target]] = {Baidu.name: Baidu, IndexNow.name: IndexNow}
