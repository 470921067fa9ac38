"""Scrapy's feeds, which only log that they cannot be written. Here that fails the run."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter

from crawler.errors import SitecombError, UsageError
from crawler.i18n import _
from crawler.printable import spreadsheet_text


class SafeCsvExporter(CsvItemExporter):
    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        return spreadsheet_text(cell) if isinstance(cell, str) else cell


def check_opened(crawler: Crawler) -> None:
    exporter = crawler.get_extension(FeedExporter)
    if exporter is None or len(exporter.slots) < len(exporter.feeds):
        raise UsageError(_("FEEDS names a feed that Scrapy cannot write. See its log above."))


def check_stored(crawler: Crawler) -> None:
    failures = ("feedexport/failed_count/", "feedexport/conflicts/")
    if any(name.startswith(failures) for name in crawler.stats.get_stats()):
        raise SitecombError(_("A feed could not be stored. See Scrapy's log above."))
