"""The loop behind `sitecomb schedule`."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crawler.config.file import load
from crawler.errors import SitecombError, UsageError
from crawler.i18n import _
from crawler.push.baidu import next_midnight
from crawler.schedule.backlog import closing_time
from crawler.schedule.child import Launcher
from crawler.schedule.delivery import check_addresses
from crawler.schedule.site_runner import SiteRunner
from crawler.schedule.timetable import next_run
from crawler.schedule.wording import brief_lines, next_run_line

_BEAT = 0.25
# At least this often, so that a change to the clock, a suspend or a run by hand is noticed.
_LOOK_AGAIN = 60
_RETRY_POSTPONED = 30
_RETRY_NOTICES = 600
_RETRY_BUG = 600
_RETRY_BACKLOG = 90


@dataclass
class _ScheduledSite:
    runner: SiteRunner
    work: Future[None] | None = None
    closing: Future[None] | None = None
    """The day's last push."""
    closing_at: float = 0
    """It is not made before this time."""
    # On the monotonic clock:
    look_at: float = 0
    notices_at: float = 0


class Scheduler:
    def __init__(self, file: Path, launcher: Launcher, log: Callable[[str], None]) -> None:
        self._file = file
        self._launcher = launcher
        self._log = log
        self._entries: dict[str, _ScheduledSite] = {}
        self._sites: list[str] = []
        self._stamp = self._file_stamp()
        self._load()

    def run(self, jobs: int) -> None:
        """Until the launcher's `stop` is set, and the jobs under way have then stopped."""
        # The day's last pushes cannot wait for a free place among the crawls.
        with ThreadPoolExecutor(jobs) as pool, ThreadPoolExecutor(jobs) as closing_pool:
            while not self._launcher.stop.is_set():
                self._follow_the_file()
                for key in self._sites:
                    self._tend(self._entries[key], pool)
                    self._close_the_day(self._entries[key], closing_pool)
                time.sleep(_BEAT)

    def _tend(self, entry: _ScheduledSite, pool: ThreadPoolExecutor) -> None:
        if entry.work:
            if not entry.work.done():
                return
            if self._crashed(entry, entry.work):
                entry.look_at = time.monotonic() + _RETRY_BUG
            entry.work = None
        if time.monotonic() < entry.look_at:
            return
        scheduler_state, now = entry.runner.recall(), time.time()
        due = next_run(entry.runner.site, scheduler_state, now)
        assert due
        if due.at <= now:
            entry.work = pool.submit(self._run, entry)
        elif scheduler_state.outbox and time.monotonic() >= entry.notices_at:
            entry.notices_at = time.monotonic() + _RETRY_NOTICES
            entry.work = pool.submit(entry.runner.deliver_waiting)
        else:
            entry.look_at = time.monotonic() + min(due.at - now, _LOOK_AGAIN)

    def _crashed(self, entry: _ScheduledSite, work: Future[None]) -> bool:
        if error := work.exception():
            message = _("{site}: This is a fault in sitecomb ({error}). Please report it.")
            self._log(message.format(site=entry.runner.site.name, error=type(error).__name__))
        return error is not None

    def _close_the_day(self, entry: _ScheduledSite, pool: ThreadPoolExecutor) -> None:
        if entry.closing:
            if not entry.closing.done():
                return
            self._crashed(entry, entry.closing)
            entry.closing = None
        now = time.time()
        # A time past midnight was set by a clock that was ahead.
        if now >= closing_time(now) and not now < entry.closing_at <= next_midnight(now):
            entry.closing_at = next_midnight(now)
            entry.closing = pool.submit(self._push_backlog, entry)

    def _push_backlog(self, entry: _ScheduledSite) -> None:
        if self._launcher.stop.is_set() or not entry.runner.recall().ended_at:
            return
        outcome = entry.runner.push_backlog()
        for line in brief_lines(entry.runner.site.name, outcome):
            self._log(line)
        is_refused = any(result["token_refused"] for result in outcome.pushes)
        if outcome.postponed or (outcome.problems and not is_refused):
            entry.closing_at = min(entry.closing_at, time.time() + _RETRY_BACKLOG)

    def _run(self, entry: _ScheduledSite) -> None:
        # While it waited for a free place, a full run may have come due, or been made by hand.
        site, scheduler_state, now = entry.runner.site, entry.runner.recall(), time.time()
        due = next_run(site, scheduler_state, now)
        if self._launcher.stop.is_set() or site.key not in self._sites or not due or due.at > now:
            return
        started = _("{site}: A quick run starts.") if due.quick else _("{site}: A full run starts.")
        self._log(started.format(site=site.name))
        outcome = entry.runner.attend(quick=due.quick)
        for line in brief_lines(site.name, outcome):
            self._log(line)
        entry.notices_at = time.monotonic() + _RETRY_NOTICES
        if outcome.postponed:
            entry.look_at = time.monotonic() + _RETRY_POSTPONED

    def _load(self) -> None:
        sites = [site for site in load(self._file).sites if site.schedule or site.quick_schedule]
        if not sites:
            message = _('No site in {file} has a schedule. Add one, as in schedule = "30 3 * * *".')
            raise UsageError(message.format(file=self._file))
        check_addresses(sites)
        for site in sites:
            if site.key not in self._entries:
                self._entries[site.key] = _ScheduledSite(
                    SiteRunner(site, self._launcher, self._log)
                )
            entry = self._entries[site.key]
            entry.runner.site, entry.look_at = site, 0
            due = next_run(site, entry.runner.recall(), time.time())
            self._log(f"{site.name}: {next_run_line(due, site.timezone)}")
        self._sites = [site.key for site in sites]

    def _follow_the_file(self) -> None:
        if (stamp := self._file_stamp()) == self._stamp:
            return
        self._stamp = stamp
        try:
            self._load()
        except SitecombError as error:
            for line in str(error).split("\n"):
                self._log(line)
            self._log(_("The earlier settings stay in force until the file is mended."))

    def _file_stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            facts = self._file.stat()
            return facts.st_mtime_ns, facts.st_size
        return None
