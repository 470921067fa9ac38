"""What one push did for one engine."""

from dataclasses import asdict, dataclass, field


@dataclass
class PushResult:
    engine: str
    """`Target.name`."""
    sent: int = 0
    """Accepted during this push."""
    waiting: int = 0
    rejected: int = 0
    repeated: int = 0
    """Named by `--url`, and not sent because an earlier push had done that."""
    unsure: int = 0
    """Sent with no answer, in this push or an earlier one."""
    quota: int | None = None
    """What Baidu still takes today, if it said so."""
    deferred: bool = False
    """The backlog was left for the end of Beijing's day."""
    paused: bool = False
    """The engine asked to be left alone for a while."""
    error: str | None = None
    token_refused: bool = False
    """The token, the key or the site was refused: only the owner can put that right."""
    urls: list[str] = field(default_factory=list)
    """Of a dry run, the head of the queue."""

    def to_json(self) -> dict[str, object]:
        return asdict(self)
