"""Runs the spider in this process, and turns its end into a result or an exception."""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, cast

from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from crawler.summary import Summary
from crawler.workers.heartbeat import HEARTBEAT

SPIDER = "sitemap"


class RunningSpider(Protocol):
    """What is needed here of the spider, which Scrapy loads by its name."""

    summary: Summary | None
    error: BaseException | None

    def fail(self, error: BaseException) -> None: ...


def launch(role: object) -> Summary | None:
    settings = Settings({"LOG_INSTALL_ROOT_HANDLER": False})
    settings.setmodule("crawler.settings")
    loop = settings["ASYNCIO_EVENT_LOOP"]
    with asyncio.Runner(loop_factory=load_object(loop) if loop else None) as runner:
        spider = runner.run(_crawl(settings, role))
    if spider.error:
        raise spider.error
    return spider.summary


async def _crawl(settings: Settings, role: object) -> RunningSpider:
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(SPIDER)
    with _interrupts(crawler):
        await runner.crawl(crawler, role=role)
    return cast(RunningSpider, crawler.spider)


@contextmanager
def _interrupts(crawler: Crawler) -> Iterator[None]:
    """Ctrl-C and SIGTERM end the run at once, even in the midst of a long transaction."""
    loop = asyncio.get_running_loop()

    def fail() -> None:
        if crawler.spider:
            cast(RunningSpider, crawler.spider).fail(KeyboardInterrupt())
        else:
            loop.call_soon(fail)

    def interrupt(*_: object) -> None:
        # In any case, because an exception that is raised inside a finaliser is swallowed.
        loop.call_soon_threadsafe(fail)
        work = getattr(crawler.spider, "work", None)
        task = asyncio.current_task(loop)
        if task and (task is work or task.get_name() == HEARTBEAT):
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
