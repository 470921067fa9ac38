"""Sees one site through a run: take its lock, start the job, remember it, send the notices."""

import time
from collections.abc import Callable

from crawler.config.settings import SiteSettings
from crawler.errors import Exit
from crawler.i18n import _
from crawler.schedule.child import Launcher
from crawler.schedule.delivery import deliver
from crawler.schedule.lock import site_lock
from crawler.schedule.notices import queue_notices
from crawler.schedule.outcome import Outcome
from crawler.schedule.state import SchedulerState, keep, recall


class SiteRunner:
    def __init__(self, site: SiteSettings, launcher: Launcher, warn: Callable[[str], None]) -> None:
        self.site = site
        self._launcher = launcher
        self._warn = warn
        self._scheduler_state = SchedulerState()

    def recall(self) -> SchedulerState:
        """What is on disk, unless a full disk has left that behind what is known here."""
        saved = recall(self.site.location)
        if saved.version > self._scheduler_state.version:
            self._scheduler_state = saved
        return self._scheduler_state

    def attend(self, **overrides: bool) -> Outcome:
        """`overrides` are options for this run alone."""
        site = self.site.model_copy(update=overrides)
        wait_while = None if site.quick else lambda: not self._launcher.stop.is_set()
        with site_lock(site.location, wait_while) as taken:
            if not taken:
                return Outcome(site.quick, postponed=Exit.BUSY)
            outcome = self._launcher.run(site)
            if not outcome.postponed:
                self._record(outcome)
            return outcome

    def push_backlog(self) -> Outcome:
        """It does not wait for a crawl that is under way, which might outlast the day."""
        outcome = self._launcher.run(self.site, push_only=True)
        with site_lock(self.site.location) as taken:
            if taken and not outcome.postponed:
                self._record(outcome)
        return outcome

    def _record(self, outcome: Outcome) -> None:
        scheduler_state, now = self.recall(), time.time()
        scheduler_state.record(outcome, now)
        if self.site.notify:
            queue_notices(self.site, scheduler_state, outcome.summary, now)
        self._keep()
        self._deliver()

    def deliver_waiting(self) -> None:
        with site_lock(self.site.location) as taken:
            if taken:
                self._deliver()

    def _deliver(self) -> None:
        if not (outbox := self.recall().outbox):
            return
        message = _("{site}: notify[{number}] did not take a notice. It will be sent later.")
        for number in deliver(outbox, self.site.notify):
            self._warn(message.format(site=self.site.name, number=number))
        self._keep()

    def _keep(self) -> None:
        try:
            keep(self.site.location, self._scheduler_state)
        except OSError as error:
            message = _("{site}: The run could not be recorded ({error}). Check the state folder.")
            self._warn(message.format(site=self.site.name, error=error))
