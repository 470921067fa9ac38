"""Gives one item a page to the user's pipelines and feeds.

The items are read from the store once the crawl is over. So a page has exactly one, whichever
worker fetched it, however often it was retried, and also if it answered 304.
"""

import asyncio
import logging
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Any, TypedDict

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.errors import SitecombError
from crawler.i18n import _, unpack
from crawler.reasons import Reason
from crawler.store import items
from crawler.store.database import Database
from crawler.store.items import RequestedPage
from crawler.store.workers import WorkerSession

logger = logging.getLogger(__name__)

_LONGEST_DETAIL = 200


class PageItem(TypedDict):
    url: str
    status: int | None
    title: str | None
    redirect: str | None
    canonical: str | None
    noindex: bool
    error: str | None


def last_status(failure: str | None, status: int | None) -> int | None:
    """None if the last request got no response."""
    if failure is None:
        return status
    return int(failure[:3]) if failure[:3].isdecimal() else None


def hook_error(where: str, error: BaseException) -> SitecombError:
    logger.debug("Error at %s", where, exc_info=error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = _(
        "One of your pipelines, feeds or extensions failed at {where}: {error} "
        "({file}, line {line})."
    )
    cause = f"{type(error).__name__}: {error}"
    return SitecombError(
        message.format(where=where, error=cause, file=frame.filename, line=frame.lineno)
    )


async def send_items(crawler: Crawler, db: Database, session: WorkerSession) -> None:
    width = max(1, crawler.settings.getint("CONCURRENT_ITEMS"))
    for chunk in items.requested_pages(db):
        pages, dropped = iter(chunk), dict[int, str]()
        senders = [asyncio.create_task(_send_all(crawler, pages, dropped)) for _n in range(width)]
        try:
            await asyncio.gather(*senders)
        finally:
            for sender in senders:
                sender.cancel()
        session.commit(partial(items.add_dropped, db, dropped))


async def _send_all(
    crawler: Crawler, pages: Iterator[RequestedPage], dropped: dict[int, str]
) -> None:
    for page in pages:
        try:
            drop = await _send(crawler, _item(page))
        except Exception as error:
            raise hook_error(page.url, error) from error
        if drop:
            dropped[page.id] = str(drop)[:_LONGEST_DETAIL]
            logger.debug("A pipeline dropped %s: %s", page.url, drop)


async def _send(crawler: Crawler, item: PageItem) -> DropItem | None:
    """As Scrapy's scraper does, but an error is raised, where that would log it and go on."""

    async def announce(signal: object, **values: Any) -> None:
        for _handler, result in await crawler.signals.send_catch_log_async(
            signal, response=None, spider=crawler.spider, dont_log=Exception, **values
        ):
            if isinstance(result, Exception):
                raise result

    try:
        result = await crawler.engine.scraper.itemproc.process_item_async(item)
    except DropItem as drop:
        await announce(signals.item_dropped, item=item, exception=drop)
        return drop
    await announce(signals.item_scraped, item=result)
    return None


def _item(page: RequestedPage) -> PageItem:
    redirects = page.reason == Reason.REDIRECT
    return PageItem(
        url=page.url,
        status=last_status(page.failure, page.status),
        title=page.title,
        redirect=page.target if redirects else None,
        canonical=None if redirects else page.target,
        noindex=bool(page.noindex),
        error=page.failure and str(unpack(page.failure)),
    )
