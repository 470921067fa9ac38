"""One push of one site, to each engine that has a key."""

from crawler.config.keys import PushKeys
from crawler.errors import SitecombError
from crawler.push.calls import RefusedError
from crawler.push.result import PushResult
from crawler.store.database import Database
from crawler.store.location import Location
from crawler.store.pushes import BAIDU, INDEXNOW, BaiduQueue, queue_of

__all__ = ["PushResult", "push"]

_SHOWN = 2000
_LONGEST_ERROR = 600


def push(
    location: Location, keys: PushKeys, *, dry_run: bool = False, resend: bool = False
) -> list[PushResult]:
    """An engine's failure is in its result. Raises `BusyError` while another push is under way.

    `resend` first puts back the URLs that were rejected or got no answer. A dry run changes
    nothing, and without any key shows Baidu's queue.
    """
    secrets = {BAIDU: keys.baidu_token, INDEXNOW: keys.indexnow_key}
    engines = {engine: secret for engine, secret in secrets.items() if secret}
    with location.open_existing() as db:
        if dry_run:
            return [_preview(db, engine) for engine in engines or [BAIDU]]
        with location.lock("push"):
            if resend:
                for engine in engines:
                    queue_of(db, engine).release_unaccepted()
            return [_push_to(db, engine, secret) for engine, secret in engines.items()]


def _preview(db: Database, engine: str) -> PushResult:
    queue = queue_of(db, engine)
    waiting = queue.backlog()
    urls = [news.url for news in queue.waiting(min(waiting, _SHOWN))]
    return PushResult(engine, waiting=waiting, unsure=queue.unsure(), urls=urls)


def _push_to(db: Database, engine: str, secret: str) -> PushResult:
    from crawler.push.baidu import BaiduPush
    from crawler.push.indexnow import IndexNowPush

    queue, result = queue_of(db, engine), PushResult(engine)
    try:
        if isinstance(queue, BaiduQueue):
            BaiduPush(queue, secret, result).run()
        else:
            IndexNowPush(queue, secret, result).run()
    except SitecombError as error:
        # An engine or a gateway may quote the request.
        result.error = str(error).replace(secret, "***")[:_LONGEST_ERROR]
        result.token_refused = isinstance(error, RefusedError)
    result.waiting, result.unsure = queue_of(db, engine).backlog(), queue.unsure()
    return result
