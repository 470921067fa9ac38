"""One site, once: crawl and publish, read the logs, after_publish, read back, push."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from crawler.api import crawl
from crawler.config.keys import PushKeys
from crawler.config.settings import SiteSettings
from crawler.errors import BusyError, Exit, SitecombError
from crawler.i18n import joined
from crawler.push.run import apply_rules, push
from crawler.push.wording import result_lines
from crawler.schedule.backlog import holds_backlog
from crawler.schedule.hook import after_publish
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.readback import read_back
from crawler.schedule.state import recall
from crawler.schedule.wording import accept_line
from crawler.store import runs, warnings
from crawler.store.push_queue import Selection
from crawler.store.warnings import WarningKind
from crawler.summary import Hold, Progress, Summary
from crawler.wording import hold_lines

_OUTAGE = 36 * 3600


def do_job(
    site: SiteSettings,
    folder: Path,
    started: float | None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Outcome:
    """`folder` is that of the settings file, and `started` is as for `holds_backlog`."""
    outcome = Outcome(site.quick)
    keys = _keys(site, outcome)
    if site.access_log:
        from crawler.logs.update import read_before_crawl

        read_before_crawl(site)
    try:
        summary = crawl(site, on_progress=on_progress, extra_files=keys.key_file())
    except BusyError:
        return Outcome(site.quick, postponed=Exit.BUSY)
    except SitecombError as error:
        outcome.checked[Topic.CRAWL] = str(error)
        if keys and _may_push_without_a_crawl(site):
            _push(site, keys, started, outcome)
        return outcome

    outcome.summary = summary
    hold = _hold_text(site, summary)
    outcome.checked |= {Topic.CRAWL: None, Topic.HOLD: hold, Topic.NODES: _node_trouble(site)}
    outcome.checked[Topic.LOGS] = _read_logs(site)
    if summary.is_published or any(file.changed for file in summary.files):
        outcome.checked[Topic.AFTER_PUBLISH] = after_publish(site, folder)
        outcome.checked[Topic.PUBLIC_ADDRESS] = _check_public_address(site, summary)
        _push(site, keys, started, outcome)
    elif keys and _may_push_without_a_crawl(site):
        _push(site, keys, started, outcome)
    return outcome


def push_backlog(site: SiteSettings) -> Outcome:
    """The scheduler's last push of Beijing's day, with no crawl."""
    outcome = Outcome(quick=False)
    if _may_push_without_a_crawl(site) and not _push(site, _keys(site, outcome), None, outcome):
        outcome.postponed = Exit.BUSY
    return outcome


def _may_push_without_a_crawl(site: SiteSettings) -> bool:
    """A bad run must not cost the day's quota, nor a lasting outage the pages' only push."""
    state = recall(site.location)

    def has_lasted(topic: Topic) -> bool:
        problem = state.problems.get(topic)
        return bool(
            problem and problem.seen_at == state.ended_at and time.time() - problem.since > _OUTAGE
        )

    with suppress(SitecombError), site.location.open_existing() as db:
        last = runs.latest(db)
        is_down = last and last.summary and last.summary.hold in (Hold.FAILURES, Hold.CHALLENGE)
        if not (has_lasted(Topic.CRAWL) or (is_down and has_lasted(Topic.HOLD))):
            return runs.has_published(db)
    return False


def _hold_text(site: SiteSettings, summary: Summary) -> str | None:
    lines = hold_lines(summary)
    # A firewall's challenge, for one, is never right to publish.
    if any("--accept-changes" in line for line in lines):
        lines.append(accept_line(site.name))
    return joined("\n", lines) or None


def _keys(site: SiteSettings, outcome: Outcome) -> PushKeys:
    try:
        return PushKeys.load(site.token_file, site.indexnow_key)
    except SitecombError as error:
        # A lost token must not stop the sitemaps too.
        outcome.checked[Topic.PUSH] = str(error)
        return PushKeys(indexnow_key=site.indexnow_key)


def _read_logs(site: SiteSettings) -> str | None:
    if not site.access_log:
        return None
    from crawler.logs.update import update_after_crawl

    return update_after_crawl(site)


def _node_trouble(site: SiteSettings) -> str | None:
    """That this machine had to crawl in the nodes' place, and why."""
    if site.nodes:
        with suppress(SitecombError), site.location.open_existing() as db:
            if lines := warnings.of(db, WarningKind.NO_NODES):
                return joined("\n", [*lines, *warnings.of(db, WarningKind.REFUSAL)])
    return None


def _check_public_address(site: SiteSettings, summary: Summary) -> str | None:
    # Frequent quick runs would otherwise download every part each time.
    everything = not site.quick or Topic.PUBLIC_ADDRESS in recall(site.location).problems
    files = (file for file in summary.files if everything or file.changed)
    return read_back(files, summary.site, site)


def _push(site: SiteSettings, keys: PushKeys, started: float | None, outcome: Outcome) -> bool:
    """False if someone is pushing by hand, who then sees how that goes."""
    errors, results = [outcome.checked.get(Topic.PUSH)], []
    try:
        if keys:
            holds = bool(keys.baidu_token) and holds_backlog(site, started, time.time())
            with site.location.open_existing() as db:
                apply_rules(db, site)
            results = push(site.location, keys, Selection(holds_backlog=holds, only_sound=True))
    except BusyError:
        return False
    except SitecombError as error:
        errors.append(str(error))
    for result in results:
        outcome.pushes.append(result.to_json())
        outcome.push_lines += result_lines(result)
        errors.append(result.error)
    problem = joined("\n", filter(None, errors)) or None
    # A push that made no call does not show that an earlier refusal is over.
    if problem or not any(result.deferred and result.quota is None for result in results):
        outcome.checked[Topic.PUSH] = problem
    return True
