"""One push of one site, to each engine that has a key."""

from typing import TYPE_CHECKING

from crawler import debug_log
from crawler.config.keys import PushKeys
from crawler.errors import SitecombError
from crawler.i18n import edited
from crawler.push.calls import RefusedError
from crawler.push.result import PushResult
from crawler.push.targets import TARGETS, Target
from crawler.store import metadata, push_marks
from crawler.store.database import Database
from crawler.store.location import Location
from crawler.store.push_queue import Selection
from crawler.store.pushes import BAIDU

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions

_SHOWN = 2000
_LONGEST_ERROR = 600


def push(
    location: Location,
    keys: PushKeys,
    selection: Selection | None = None,
    *,
    dry_run: bool = False,
    resend: bool = False,
) -> list[PushResult]:
    """An engine's failure is in its result. Raises `BusyError` while another push is under way.

    `resend` first calls `PushQueue.put_back`. A dry run sends nothing, and without any key shows
    Baidu's queue.
    """
    selection = selection or Selection()
    secrets = {name: secret for name, each in TARGETS.items() if (secret := each.secret_in(keys))}
    debug_log.hide(*secrets.values())
    with location.open_existing() as db:
        if dry_run:
            return [_preview(TARGETS[name](db, selection, "")) for name in secrets or [BAIDU]]
        with location.lock("push"):
            if selection.keys:
                push_marks.mark_named(db, selection.keys)
            return [
                _send(TARGETS[name](db, selection, secret), secret, resend)
                for name, secret in secrets.items()
            ]


def apply_rules(db: Database, options: "CrawlOptions") -> None:
    """Put the `push` rules of `options` in the place of those that the last run had."""
    if origin := metadata.get(db, "origin"):
        push_marks.apply_rules(db, origin, metadata.get(db, "folder") or "/", options)


def _preview(target: Target) -> PushResult:
    queue, result = target.queue, target.result
    named = len(queue.selection.keys)
    result.waiting, result.unsure = queue.backlog(), queue.unsure()
    result.urls = [each.url for each in queue.waiting(named or min(result.waiting, _SHOWN))]
    if named:
        result.waiting = len(result.urls)
    return result


def _send(target: Target, secret: str, resend: bool) -> PushResult:
    queue, result = target.queue, target.result
    if resend:
        queue.put_back()
    if keys := queue.selection.keys:
        to_go = {each.key for each in queue.waiting(len(keys))}
        result.repeated = sum(bool(queue.record_of(key)) for key in set(keys) - to_go)
    try:
        if queue.paused_until:
            result.paused = True
        else:
            target.send()
    except SitecombError as error:
        # An engine or a gateway may quote the request.
        result.error = edited(str(error), lambda text: text.replace(secret, "***")[:_LONGEST_ERROR])
        result.token_refused = isinstance(error, RefusedError)
    result.waiting, result.unsure = queue.backlog(), queue.unsure()
    result.deferred = bool(target.has_quota and queue.selection.holds_backlog and result.waiting)
    return result
