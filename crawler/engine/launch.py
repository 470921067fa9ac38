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

from crawler import memory
from crawler.children import STOP_SIGNAL
from crawler.engine.settings_check import has_hooks
from crawler.errors import UsageError
from crawler.i18n import _
from crawler.summary import Summary
from crawler.workers.heartbeat import HEARTBEAT

SPIDER = "sitemap"


class RunningSpider(Protocol):
    """What is needed here of the spider, which Scrapy loads by its name."""

    summary: Summary | None
    error: BaseException | None

    def fail(self, error: BaseException) -> None: ...


def load_settings(users_module: str | None = None) -> Settings:
    settings = Settings({"LOG_INSTALL_ROOT_HANDLER": False})
    settings.setmodule("crawler.settings")
    if users_module:
        try:
            settings.setmodule(users_module)
        except Exception as error:
            raise start_error(error) from error
    return settings


def start_error(error: BaseException) -> UsageError:
    """Scrapy could not load or build a component that the settings name."""
    message = _(
        "Cannot set Scrapy up ({kind}: {error}). Check your settings module, and ITEM_PIPELINES, "
        "EXTENSIONS and FEEDS in it."
    )
    return UsageError(message.format(kind=type(error).__name__, error=error))


def launch(role: object, settings: Settings) -> Summary | None:
    memory.freeze_imports()
    loop = settings["ASYNCIO_EVENT_LOOP"]
    with asyncio.Runner(loop_factory=load_object(loop)) as runner:
        spider = runner.run(_crawl(settings, role))
    if spider.error:
        raise spider.error
    return spider.summary


async def _crawl(settings: Settings, role: object) -> RunningSpider:
    runner = AsyncCrawlerRunner(settings)
    crawler = runner.create_crawler(SPIDER)
    with _interrupts(crawler):
        try:
            await runner.crawl(crawler, role=role)
        except Exception as error:
            if has_hooks(settings):
                raise start_error(error) from error
            raise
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
    numbers = (signal.SIGINT, STOP_SIGNAL) if is_main else ()
    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
