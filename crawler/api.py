"""The Python interface. The commands are built on it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from crawler.summary import Progress, Summary

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions


def crawl(
    options: "CrawlOptions",
    *,
    on_progress: Callable[[Progress], None] | None = None,
    extra_files: Mapping[str, bytes] | None = None,
) -> Summary:
    """Crawl, guard and publish. A run that is held back returns too: see `Summary.hold`."""
    from crawler.crawl.launch import launch
    from crawler.crawl.lead import Lead

    summary = launch(Lead(options, on_progress, extra_files))
    assert summary
    return summary
