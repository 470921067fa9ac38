"""What a run's coordinator tells its workers, and later readers of the store."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crawler.store import metadata
from crawler.store.database import Database
from crawler.store.runs import Stop


class Plan(NamedTuple):
    run_id: int
    coordinator: int
    """The coordinator's id in `workers`."""
    origin: str
    folder: str
    start: str
    trusted: bool
    """Whether the user's headers and password may go to the origin."""
    quick: bool
    first_new_id: int
    """Pages from this id on were found by this run."""
    options: dict[str, Any]
    """`CrawlOptions.public()`."""
    secrets: Sequence[str] = ()
    """The marks of the coordinator's headers and password: see `workers.credentials`."""
    needs_cookies: bool = False
    """The start page gave the coordinator cookies, so each worker should fetch its own."""

    def sees_whole_site(self, stop: Stop) -> bool:
        """Whether a run that ends this way has completed a full pass."""
        return stop is Stop.FINISHED and not self.quick


def save(db: Database, plan: Plan) -> None:
    metadata.put(db, "plan", plan._asdict())


def load(db: Database) -> Plan | None:
    stored = metadata.get(db, "plan")
    return Plan(**stored) if stored else None
