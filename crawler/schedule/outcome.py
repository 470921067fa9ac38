"""What one job came to. A child process hands it to its parent as JSON."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from crawler.errors import Exit
from crawler.i18n import pack, unpack
from crawler.summary import Summary


class Topic(StrEnum):
    """What a problem is about."""

    CRAWL = "crawl"
    HOLD = "hold"
    AFTER_PUBLISH = "after_publish"
    PUBLIC_ADDRESS = "public_address"
    PUSH = "push"
    NODES = "nodes"
    LOGS = "logs"


@dataclass
class Outcome:
    quick: bool
    summary: Summary | None = None
    checked: dict[str, str | None] = field(default_factory=dict)
    """By `Topic`, what is wrong, or None if all is well. A step that was not reached is absent."""
    pushes: list[dict[str, Any]] = field(default_factory=list)
    push_lines: list[str] = field(default_factory=list)
    postponed: int | None = None
    """`Exit.BUSY` or `Exit.INTERRUPTED`: the job is still to be done, and nothing is wrong."""

    @property
    def problems(self) -> dict[str, str]:
        return {topic: text for topic, text in self.checked.items() if text}

    @property
    def exit_code(self) -> Exit:
        if self.postponed:
            return Exit(self.postponed)
        if self.problems.keys() & {Topic.CRAWL, Topic.AFTER_PUBLISH, Topic.PUSH}:
            return Exit.FAILED
        return Exit.HELD if Topic.HOLD in self.problems else Exit.DONE

    def to_json(self) -> dict[str, Any]:
        return pack(asdict(self))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        data = unpack(data)
        summary: Any = data["summary"] and Summary.from_json(data["summary"])
        return cls(**{**data, "summary": summary})
