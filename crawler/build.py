"""`build`: sitemaps from a list of URLs, with no request."""

import gc
import tempfile
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.chunks import chunks
from crawler.config.options import FileOptions
from crawler.disk import replacing, writing_state
from crawler.errors import SitecombError
from crawler.exporters.entry import Sitemap
from crawler.exporters.files import write_files
from crawler.exporters.places import check_options, place
from crawler.i18n import _, joined, ngettext
from crawler.lists.read import read_list
from crawler.lists.spool import Spool
from crawler.publish.folder import check_folders
from crawler.publish.manifest import Manifest
from crawler.store.location import locate
from crawler.summary import Summary
from crawler.urls.params import without_noise
from crawler.urls.site import host_of, parse_site, site_name

_MOST_WARNINGS = 20


def build(file: Path, options: FileOptions) -> Summary:
    started = time.monotonic()
    check_options(options)
    with _collector_paused(), _spool() as spool:
        # The list is read to its end first, so it may be one of the files to be replaced.
        warnings = _fill(spool, file)
        if not spool.hosts:
            message = _("{file} has no usable URL. Give one full address a line, with its scheme.")
            raise SitecombError(joined("\n", [message.format(file=file), *warnings]))
        hosts = sorted(spool.hosts.values(), key=lambda host: -host.urls)
        root = hosts[0].origin + "/"
        site = parse_site(root)
        output = options.output or Path("output", site.host)
        location = locate(options.state, site.key, site_name(site.start_urls[0]))
        check_folders(output, location.folder)
        sitemaps = (
            Sitemap(
                name, host.origin, *place(options, name, host.origin, root), spool.entries(host)
            )
            for name in options.profiles
            for host in hosts
        )
        with location.lock():
            published = write_files(sitemaps, options, output, location.folder, source=file)
            record = Manifest.of(location.folder, output, "build").path.with_suffix(".urls")
            added, removed = _compare_with_last(spool.keys, record)
    mixed = _("The list has both http and https URLs for {host}. Keep the kind that it serves.")
    both_schemes = [host_of(host.origin) for host in hosts if len(host.origins) > 1]
    return Summary(
        site=root,
        listed=len(spool.keys),
        added=added,
        removed=removed,
        files=published.files,
        txt_would_fit=published.txt_would_fit,
        saved=published.saved,
        seconds=time.monotonic() - started,
        warnings=warnings + [mixed.format(host=host) for host in both_schemes[:_MOST_WARNINGS]],
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nothing here makes cycles, and searching the hashes for them takes a fifth of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def _spool() -> Iterator[Spool]:
    try:
        with tempfile.TemporaryFile() as file:
            yield Spool(file)
    except OSError as error:
        message = _("Cannot use a temporary file ({error}). Free some space, or set TMPDIR.")
        raise SitecombError(message.format(error=error.strerror)) from error


def _fill(spool: Spool, file: Path) -> list[str]:
    """Returns the first warnings."""
    warnings: list[str] = []
    problems = 0

    def warn(text: str) -> None:
        nonlocal problems
        problems += 1
        if problems <= _MOST_WARNINGS:
            warnings.append(text)

    for batch in chunks(read_list(file, None, warn)):
        # One search of the whole batch spares most lists a closer look at each URL.
        text = "".join([url for url, _lastmod in batch])
        if any(mark in text for mark in "?;("):
            batch = [(without_noise(url), lastmod) for url, lastmod in batch]
        spool.add(batch)
    if more := problems - len(warnings):
        message = ngettext(
            "{count} more line has a problem.", "{count} more lines have problems.", more
        )
        warnings.append(message.format(count=more))
    return warnings


def _compare_with_last(keys: set[int], record: Path) -> tuple[int, int]:
    """How many URLs were added and removed since the last build into this folder."""
    with writing_state(record.parent):
        last = array("Q", record.read_bytes() if record.exists() else b"")
        kept = sum(map(keys.__contains__, last))
        added, removed = len(keys) - kept, len(last) - kept
        del last
        if added or removed:
            with replacing(record) as file:
                array("Q", keys).tofile(file)
    return added, removed
