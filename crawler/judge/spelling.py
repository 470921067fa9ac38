"""Keeps one process's spelling of URLs in step with what the coordinator learns."""

from functools import partial

from crawler.hashing import url_key
from crawler.store import parameters
from crawler.store.database import Database
from crawler.store.parameters import DroppedLink
from crawler.store.workers import WorkerSession
from crawler.urls.learned import ANY_TOKEN, LearnedParameters, Occurrence, Parameter

_MOST_REMEMBERED = 50_000


class Spelling:
    def __init__(self, db: Database, run_id: int, learned: LearnedParameters) -> None:
        self._db, self._run_id, self._learned = db, run_id, learned
        self._noted: set[int] = set()
        self._unsaved: list[DroppedLink] = []
        self._load()
        learned.on_drop = self._note

    def sync(self, session: WorkerSession) -> None:
        """Call it after leasing, so that no page is read under older rules than it was queued."""
        if self._unsaved:
            session.commit(partial(parameters.note_dropped, self._db, self._unsaved, self._run_id))
            self._unsaved = []
        self._load()

    def _load(self) -> None:
        if (version := parameters.version(self._db)) != self._learned.version:
            self._learned.load(parameters.is_dropped(self._db), version)

    def _note(self, parameter: Parameter, found: Occurrence, page: str) -> None:
        # One token for each page is enough. Any other value may be the one that matters.
        value = "" if parameter.value == ANY_TOKEN else found.parameter.value
        key = url_key(f"{page} {parameter.name}={value}")
        if key not in self._noted:
            if len(self._noted) >= _MOST_REMEMBERED:
                self._noted.clear()
            self._noted.add(key)
            self._unsaved.append(DroppedLink(key, parameter, found.url, found.twin, url_key(page)))
