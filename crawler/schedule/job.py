"""One site, once: crawl and publish, after_publish, read back, push."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from crawler.api import crawl
from crawler.config.keys import PushKeys
from crawler.config.settings import SiteSettings
from crawler.errors import BusyError, Exit, SitecombError
from crawler.push.run import push
from crawler.push.wording import result_lines
from crawler.schedule.hook import after_publish
from crawler.schedule.outcome import Outcome, Topic
from crawler.schedule.readback import read_back
from crawler.schedule.state import recall
from crawler.schedule.wording import accept_line
from crawler.store import warnings
from crawler.store.warnings import WarningKind
from crawler.summary import Progress, Summary
from crawler.wording import hold_lines


def do_job(
    site: SiteSettings, folder: Path, on_progress: Callable[[Progress], None] | None
) -> Outcome:
    """`folder` is that of the settings file."""
    outcome = Outcome(site.quick)
    try:
        keys = PushKeys.load(site.token_file, site.indexnow_key)
    except SitecombError as error:
        # A lost token must not stop the sitemaps too.
        keys = PushKeys(indexnow_key=site.indexnow_key)
        outcome.checked[Topic.PUSH] = str(error)
    try:
        summary = crawl(site, on_progress=on_progress, extra_files=keys.key_file())
    except BusyError:
        return Outcome(site.quick, postponed=Exit.BUSY)
    except SitecombError as error:
        outcome.checked[Topic.CRAWL] = str(error)
        return outcome

    outcome.summary = summary
    hold = "\n".join([*hold_lines(summary), accept_line(site.key)]) if summary.hold else None
    outcome.checked |= {Topic.CRAWL: None, Topic.HOLD: hold, Topic.NODES: _node_trouble(site)}
    if not hold or any(file.changed for file in summary.files):
        outcome.checked[Topic.AFTER_PUBLISH] = after_publish(site, folder)
        outcome.checked[Topic.PUBLIC_ADDRESS] = _check_public_address(site, summary)
        _push(site, keys, outcome)
    return outcome


def _node_trouble(site: SiteSettings) -> str | None:
    """That this machine had to crawl in the nodes' place, and why."""
    if site.nodes:
        with suppress(SitecombError), site.location.open_existing() as db:
            if lines := warnings.of(db, WarningKind.NO_NODES):
                return "\n".join([*lines, *warnings.of(db, WarningKind.REFUSAL)])
    return None


def _check_public_address(site: SiteSettings, summary: Summary) -> str | None:
    # Frequent quick runs would otherwise download every part each time.
    everything = not site.quick or Topic.PUBLIC_ADDRESS in recall(site.location).problems
    files = (file for file in summary.files if everything or file.changed)
    return read_back(files, summary.site, site)


def _push(site: SiteSettings, keys: PushKeys, outcome: Outcome) -> None:
    errors = [outcome.checked.get(Topic.PUSH)]
    try:
        for result in push(site.location, keys) if keys else ():
            outcome.pushes.append(result.to_json())
            outcome.push_lines += result_lines(result)
            errors.append(result.error)
    except BusyError:
        # Someone is pushing by hand, and sees how that goes.
        return
    except SitecombError as error:
        errors.append(str(error))
    outcome.checked[Topic.PUSH] = "\n".join(filter(None, errors)) or None
