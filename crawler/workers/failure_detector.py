"""Noticing workers that have fallen silent."""

import logging
from time import monotonic

from crawler.store import workers
from crawler.store.database import Database

logger = logging.getLogger(__name__)

PRESUMED_DEAD_AFTER = 15.0
_LONGEST_STEP = 1.0


class FailureDetector:
    """It needs no common clock, and counts only time in which the watcher itself could write.

    So nobody is taken for dead because the database was away, or busy with a long transaction.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._looked_at = monotonic()
        self._seen: dict[int, tuple[str, int]] = {}
        self._silence: dict[int, float] = {}

    def look(self) -> dict[int, float]:
        """For how long each worker that is present has been silent. Call it after a check-in."""
        present, now = workers.present(self._db), monotonic()
        step = min(now - self._looked_at, _LONGEST_STEP)
        self._silence = {
            worker: self._silence[worker] + step if self._seen.get(worker) == sign else 0.0
            for worker, sign in present.items()
        }
        self._seen, self._looked_at = present, now
        return self._silence

    def release_dead(self) -> list[str]:
        """Return to the frontier what silent workers hold, and give their names."""
        dead = [worker for worker, quiet in self.look().items() if quiet >= PRESUMED_DEAD_AFTER]
        for worker in dead:
            logger.debug("Worker %s fell silent, so its URLs go back", self._seen[worker][0])
            workers.leave(self._db, worker, died=True)
        return [self._seen[worker][0] for worker in dead]
