"""What is remembered of a site's unattended runs.

It is a file beside the store and not a table, since "the database is down" must be remembered too.
"""

from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, PlainSerializer, ValidationError, WrapValidator

from crawler.disk import replacing
from crawler.i18n import pack, unpack
from crawler.schedule.outcome import Outcome, Topic
from crawler.store.location import Location

_FILE = "schedule.json"

# Pydantic's own check would turn a message into a plain `str`.
StoredText = Annotated[
    str, WrapValidator(lambda text, check: unpack(check(pack(text)))), PlainSerializer(pack, str)
]


class Problem(BaseModel):
    text: StoredText
    since: float
    seen_at: float
    quick: bool
    """Only quick runs have met it."""
    told_at: float | None = None


class Notice(BaseModel):
    title: StoredText
    body: StoredText
    delivered: list[str] = []
    """Marks of the addresses that have taken it."""


class SchedulerState(BaseModel):
    version: int = 0
    """Rises with every save."""
    ended_at: float | None = None
    full_ended_at: float | None = None
    problems: dict[str, Problem] = {}
    """By `Topic`."""
    announced: list[str] | None = None
    """Addresses of files that the owner has been asked to register."""
    outbox: dict[str, Notice] = {}
    """Notices not yet delivered. A later one on the same subject takes an earlier one's place."""

    def record(self, outcome: Outcome, now: float) -> None:
        # A job that only pushed is no run.
        if Topic.CRAWL in outcome.checked:
            self.ended_at = now
            if not outcome.quick:
                self.full_ended_at = now
        for topic, text in outcome.checked.items():
            known = self.problems.get(topic)
            if text and known:
                known.text, known.seen_at = text, now
                known.quick &= outcome.quick
            elif text:
                self.problems[topic] = Problem(
                    text=text, since=now, seen_at=now, quick=outcome.quick
                )
            elif known and not _needs_full_run(topic, known, outcome):
                del self.problems[topic]


def _needs_full_run(topic: str, problem: Problem, outcome: Outcome) -> bool:
    """A quick run sees too little to show that a full run would now succeed."""
    return topic in (Topic.CRAWL, Topic.HOLD) and outcome.quick and not problem.quick


def recall(location: Location) -> SchedulerState:
    """An empty state where there is none to read. That costs one run and one notice at most."""
    with suppress(OSError, ValidationError):
        return SchedulerState.model_validate_json((location.folder / _FILE).read_bytes())
    return SchedulerState()


def keep(location: Location, scheduler_state: SchedulerState) -> None:
    scheduler_state.version += 1
    with replacing(location.folder / _FILE) as file:
        file.write(scheduler_state.model_dump_json().encode())
