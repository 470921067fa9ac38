"""The Python interface. The commands are built on it; docs/api.md has examples.

Options have the names of the command line's, with underscores. An expected failure raises
`SitecombError`. Each function imports its own machinery, so that reading results loads no Scrapy.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.errors import BusyError, SitecombError, UsageError
from crawler.summary import Progress, Summary

if TYPE_CHECKING:
    from crawler.config.options import CrawlOptions, FileOptions
    from crawler.explain.model import Explanation
    from crawler.explain.records import Records
    from crawler.report.write import Written
    from crawler.validate.result import Validation

__all__ = [
    "BusyError",
    "SitecombError",
    "UsageError",
    "build",
    "crawl",
    "last_summary",
    "listed",
    "report",
    "validate",
    "why",
]

_Place = str | Path | None


def crawl(
    site: "str | CrawlOptions",
    *,
    on_progress: Callable[[Progress], None] | None = None,
    extra_files: Mapping[str, bytes] | None = None,
    only: Sequence[str] = (),
    **options: object,
) -> Summary:
    """Crawl, guard and publish. A run that is held back returns too: see `Summary.hold`."""
    from crawler.config.options import parse_options
    from crawler.workers.processes import Standby

    if isinstance(site, str):
        site = parse_options({"site": site, **options})
    elif options:
        site = parse_options(site.private() | options)
    with closing(Standby()) as standby:
        standby.warm_up(site)
        from crawler.crawl.coordinator import Coordinator
        from crawler.engine.launch import launch, load_settings
        from crawler.engine.settings_check import obey

        settings = load_settings(os.environ.get("SITECOMB_SCRAPY_SETTINGS"))
        site = obey(settings, site, chosen=site.model_dump(exclude_defaults=True))
        summary = launch(Coordinator(site, on_progress, extra_files, standby, only), settings)
    assert summary
    return summary


def build(file: str | Path, parsed: "FileOptions | None" = None, /, **options: object) -> Summary:
    """Write sitemaps from a list of URLs, with no request."""
    from crawler.build import build
    from crawler.config.options import FileOptions

    if options or not parsed:
        parsed = FileOptions.parse((parsed.model_dump() if parsed else {}) | options)
    return build(Path(file), parsed)


def validate(source: str | Path, profile: str = "baidu") -> "Validation":
    """Check the sitemap at a path or URL. One that cannot be read is a finding, too."""
    from crawler.validate.sources import validate

    return validate(str(source), profile)


def listed(
    site: str, *, profile: str | None = None, state: _Place = None, config: _Place = None
) -> Iterator[str]:
    """The published URLs in the order of the files, read as they are needed."""
    with _records(site, state, config) as records:
        yield from records.listed(profile)


def last_summary(site: str, *, state: _Place = None, config: _Place = None) -> Summary | None:
    """That of the last run that was published or held back."""
    with _records(site, state, config) as records:
        return records.summary


def why(url: str, *, state: _Place = None, config: _Place = None) -> "Explanation":
    """Whether a URL is listed, with the evidence. It may be spelled in any way."""
    from crawler.explain.stores import Stores
    from crawler.explain.why import why

    return why(url, Stores(state, config))


def report(
    site: str, output: str | Path, *, state: _Place = None, config: _Place = None
) -> "Written":
    """Write the last run's report, as HTML or CSV by the ending of `output`."""
    from crawler.report.write import writer_for

    write = writer_for(Path(output).expanduser())
    with _records(site, state, config) as records:
        return write(records)


def _records(site: str, state: _Place, config: _Place) -> AbstractContextManager["Records"]:
    from crawler.explain.stores import Stores

    stores = Stores(state, config)
    return stores.open(stores.key_of(site))
