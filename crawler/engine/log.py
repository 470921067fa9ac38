"""Scrapy's log, without a line for each batch."""

from typing import Any

from scrapy.logformatter import LogFormatter


class QuietFormatter(LogFormatter):
    """A response here is a batch. The downloader logs each request in it."""

    def crawled(self, *args: Any, **kwargs: Any) -> Any:
        return None
