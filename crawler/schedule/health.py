"""How a site stands, for `sitecomb status`. Nothing here reads more than a few rows."""

from dataclasses import dataclass, field
from enum import StrEnum

from crawler.config.settings import SiteSettings
from crawler.errors import SitecombError
from crawler.i18n import N_, _
from crawler.logs import overview
from crawler.schedule.lock import is_running
from crawler.schedule.outcome import Topic
from crawler.schedule.state import SchedulerState, recall
from crawler.schedule.timetable import Due, next_run
from crawler.store import plan, runs
from crawler.store.database import Database
from crawler.store.pushes import BAIDU, INDEXNOW, backlog, has_pushed
from crawler.store.runs import Run, RunStatus
from crawler.urls.site import site_name
from crawler.wording import hold_lines

GRACE = 900
"""Seconds that a run may be late before the site is overdue."""


class Condition(StrEnum):
    OK = "ok"
    NEW = "new"
    FAILING = "failing"
    HELD = "held"
    OVERDUE = "overdue"

    @property
    def label(self) -> str:
        return _(_LABELS[self])


_LABELS = {
    Condition.OK: N_("ok"),
    Condition.NEW: N_("not run yet"),
    Condition.FAILING: N_("failing"),
    Condition.HELD: N_("held back"),
    Condition.OVERDUE: N_("overdue"),
}


@dataclass
class Health:
    site: SiteSettings
    name: str
    """With the www. that the crawl found, else as it was typed."""
    running: bool
    last: Run | None = None
    """The last run that ended."""
    listed: int | None = None
    backlog: dict[str, int] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    due: Due | None = None
    overdue: bool = False
    unsent_notices: int = 0
    spiders: overview.Overview | None = None

    @property
    def condition(self) -> Condition:
        if self.problems.keys() - {Topic.HOLD, Topic.PUBLIC_ADDRESS, Topic.LOGS}:
            return Condition.FAILING
        if Topic.HOLD in self.problems:
            return Condition.HELD
        if self.overdue:
            return Condition.OVERDUE
        return Condition.OK if self.last else Condition.NEW


def examine(site: SiteSettings, now: float, configured_at: float) -> Health:
    """A site that has never run is due from `configured_at`."""
    scheduler_state = recall(site.location)
    health = Health(site, site.name, is_running(site.location))
    health.unsent_notices = len(scheduler_state.outbox)
    health.problems = {topic: problem.text for topic, problem in scheduler_state.problems.items()}
    try:
        if site.location.exists():
            with site.location.open_existing() as db:
                _read_store(db, health, scheduler_state)
    except SitecombError as error:
        health.problems[Topic.CRAWL] = str(error)
    if (failure := scheduler_state.problems.get(Topic.CRAWL)) and failure.seen_at > _ended_at(
        health.last
    ):
        # The store knows nothing of a run that crashed, or that could not open it.
        at = int(failure.seen_at)
        health.last = Run(0, failure.quick, RunStatus.FAILED, at, at, None, failure.text)
    scheduler_state.ended_at = scheduler_state.ended_at or configured_at
    scheduler_state.full_ended_at = scheduler_state.full_ended_at or configured_at
    health.due = next_run(site, scheduler_state, now)
    health.overdue = bool(health.due and not health.running and now > health.due.at + GRACE)
    return health


def _ended_at(run: Run | None) -> int:
    return (run and run.ended_at) or 0


def _read_store(db: Database, health: Health, scheduler_state: SchedulerState) -> None:
    if crawled := plan.load(db):
        health.name = site_name(crawled.origin + crawled.folder)
    health.spiders = overview.saved(db)
    history = runs.history(db, 2)
    if scheduler_state.problems or not any(run.status is RunStatus.DONE for run in history):
        history = runs.history(db)
    ended = [run for run in history if run.status is not RunStatus.OPEN]
    published = [run for run in ended if run.status is RunStatus.DONE]
    health.listed = next((run.summary.listed for run in published if run.summary), None)
    uses_indexnow = health.site.indexnow_key or has_pushed(db, INDEXNOW)
    engines = [BAIDU, INDEXNOW] if uses_indexnow else [BAIDU]
    health.backlog = {engine: backlog(db, engine) for engine in engines}
    if not ended:
        return
    health.last = last = ended[0]
    # `sitecomb crawl` leaves its result in the store alone, and may have had the last word.
    mended_at = next((_ended_at(run) for run in published if not run.quick), 0)
    for topic in (Topic.CRAWL, Topic.HOLD):
        if (
            topic in scheduler_state.problems
            and scheduler_state.problems[topic].seen_at < mended_at
        ):
            del health.problems[topic]
    if last.error:
        health.problems.setdefault(Topic.CRAWL, last.error)
    elif last.summary and last.summary.hold:
        health.problems.setdefault(Topic.HOLD, "\n".join(hold_lines(last.summary)))
