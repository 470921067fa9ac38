"""Validating a sitemap on disk or on the web, and the parts that it names if it is an index."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from crawler.errors import SitecombError, UsageError
from crawler.exporters.profiles import PROFILES, Profile
from crawler.i18n import _
from crawler.lists.document import open_document
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import absolute
from crawler.urls.site import origin_of, same_host, target_of
from crawler.validate.addresses import Addresses
from crawler.validate.files import check_file
from crawler.validate.result import FileResult, Validation

MAX_REMEMBERED = 2_000_000
"""URLs of an index's earlier parts that a later part is searched for."""

_TIMEOUT = 120

Source = Path | str
"""A file, or a spelled URL."""


def validate(source: str, profile: str = "baidu") -> Validation:
    """Check the sitemap at a path or URL against a profile's rules.

    A source that cannot be read is a finding, not an exception.
    """
    if profile not in PROFILES:
        raise UsageError(
            _("The profile must be one of: {names}.").format(names=", ".join(PROFILES))
        )
    earlier: set[int] = set()
    robots = _RobotsTxt()
    first = absolute(source) or Path(source)
    result, location, parts = _check(first, PROFILES[profile], set(), robots)
    results = [result]
    visited = {location}
    robots.index = str(location)
    for loc, line in parts:
        part = _find_part(loc, location)
        if part is None:
            result.add("part_unchecked", line, loc)
        elif part == location:
            result.add("nested_index", line)
        elif part not in visited:
            visited.add(part)
            results.append(_check(part, PROFILES[profile], earlier, robots)[0])
            if results[-1].kind == "index":
                results[-1].add("nested_index")
    return Validation(profile, results)


class _RobotsTxt:
    """A sitemap that its host's robots.txt names, by itself or by its index, covers that host."""

    def __init__(self) -> None:
        self.index = ""
        self._named: dict[str, set[str | None]] = {}

    def names(self, url: str) -> bool:
        from crawler.fetch.once import fetch_once
        from crawler.fetch.robots import Robots

        if (origin := origin_of(url)) not in self._named:
            response = fetch_once(origin + "/robots.txt", follow=True)
            body = response.body if response.status == 200 else b""
            self._named[origin] = set(map(absolute, Robots(body).sitemaps))
        return not self._named[origin].isdisjoint((url, self.index))


def _check(
    source: Source, profile: Profile, earlier: set[int], robots: _RobotsTxt
) -> tuple[FileResult, Source, list[tuple[str, int]]]:
    """The findings, where the file was found, and its parts. Adds its URLs to `earlier`."""
    result = FileResult(without_credentials(str(source)), profile.name)
    parts = []
    try:
        with _opened(source, result) as (file, source), open_document(file) as document:
            location = without_credentials(source) if isinstance(source, str) else None
            addresses = Addresses(result, profile, location, earlier, robots.names)
            parts = check_file(document, result, profile, addresses)
        if len(earlier) < MAX_REMEMBERED:
            earlier |= addresses.seen
    except OSError as error:
        message = _("{cause}. Check the path, or start a web address with https://.")
        result.add("unreadable", None, message.format(cause=error.strerror))
    except SitecombError as error:
        result.add("unreadable", None, error)
    result.findings.sort(key=lambda finding: finding.line or 0)
    return result, source, parts


@contextmanager
def _opened(source: Source, result: FileResult) -> Iterator[tuple[IO[bytes], Source]]:
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield file, source
        return
    body, url = _download(source)
    if url != source:
        result.add("redirect", None, url)
    yield io.BytesIO(body), url


def _download(start: str) -> tuple[bytes, str]:
    """The body, and the address that served it, which decides what the file may list."""
    from crawler.fetch.once import fetch_once
    from crawler.fetch.redirects import RedirectChain
    from crawler.fetch.transport_errors import explain

    chain = RedirectChain(start)
    for url in chain:
        response = fetch_once(url, timeout=_TIMEOUT)
        if response.status == 200 and not response.transport_error:
            return response.body, url
        if (target := chain.follow(response)) is None:
            raise SitecombError(explain(response, without_credentials(url)))
        if not same_host(target, url):
            message = _("It redirects to {url} on another host. Validate that address by itself.")
            raise SitecombError(message.format(url=without_credentials(target)))
    raise SitecombError(_("It redirects again and again. Check that it opens in a browser."))


def _find_part(loc: str, index: Source) -> Source | None:
    """A part on the index's own origin, or on disk in or below the index's folder."""
    url = absolute(without_credentials(loc))
    if url is None:
        return None
    if isinstance(index, str):
        return url if origin_of(url) == origin_of(without_credentials(index)) else None
    steps = unquote(target_of(url)).replace("\\", "/").split("/")[1:]
    if ".." in steps:
        return None
    # The folder may stand for the site's root or for a folder of it.
    files = (index.parent.joinpath(*steps[start:]) for start in range(len(steps))[-8:])
    # Unlike Path.is_file, this takes a name that is too long for the disk.
    return next((file for file in filter(os.path.isfile, files) if file != index), None)
