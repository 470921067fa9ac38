"""URL lists as people save them: plain text, tables and sitemaps."""

import csv
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from crawler.errors import SitecombError, UsageError
from crawler.i18n import N_, _
from crawler.lists import cells
from crawler.lists.document import Document, open_document
from crawler.lists.layout import Table, find_table, is_url_name, split_rows
from crawler.lists.sitemap import read_xml
from crawler.page.times import plausible
from crawler.urls.resolve import absolute

MAX_LIST_BYTES = 1 << 30

_HEAD_LINES = 300
_REST_OF_PATH = re.compile(r"[^:]*(?:/|\.[a-z]{3,5}$)")

_NO_URL = N_("Line {line} is skipped: {text} is not a full URL. Start it with https:// or http://.")
_NO_SEED = N_("Line {line} is skipped: {text} is neither a full URL nor a path that starts with /.")
_EMPTY = N_("Line {line} is skipped: it has no URL where the others have theirs.")
_BYTES = N_("Line {line} is skipped: {text} has damaged characters. Save the list as UTF-8.")
_SPACE = N_(
    "Line {line} is skipped: {text} holds a space. "
    "Write it as %20, or put a tab between the URL and the rest."
)
_WIDE = N_(
    "Line {line} is skipped: it has more cells than the others, so {text} may be cut short. "
    "Put quotes around a cell that holds the separator."
)
_INDEX = N_("Line {line} is skipped: {text} is a sitemap, not a page. Give that file instead.")
_DATE = N_("Line {line} gets no date: {text} is not one clear date. Write it as YYYY-MM-DD.")
_RANGE = N_("Line {line} gets no date: {text} is before 1995 or in the future.")

Listed = tuple[str, int | None]


def read_list(file: Path, base: str | None, on_problem: Callable[[str], None]) -> Iterator[Listed]:
    """Each URL in `file`, absolute, with its date in Unix seconds. Repeats are kept.

    Paths are resolved against `base`, and are problems without one. A file that cannot be read to
    its end raises UsageError.
    """
    try:
        with file.open("rb") as binary:
            document = open_document(binary, MAX_LIST_BYTES)
            named_table = not {".csv", ".tsv"}.isdisjoint(map(str.lower, file.suffixes))
            yield from _Reader(base, on_problem).read(document, named_table)
    except OSError as error:
        message = _("Cannot read {file}: {cause}. Check the path and its permissions.")
        raise UsageError(message.format(file=file, cause=error.strerror)) from None
    except csv.Error:
        message = _("Cannot read {file}: a quote is never closed, or a line is far too long.")
        raise UsageError(message.format(file=file)) from None
    except SitecombError as error:
        raise UsageError(_("Cannot read {file}. {cause}").format(file=file, cause=error)) from None


@dataclass(slots=True)
class _Reader:
    base: str | None
    on_problem: Callable[[str], None]
    now: int = field(default_factory=lambda: int(time.time()))

    def read(self, document: Document, named_table: bool) -> Iterator[Listed]:
        if document.is_markup:
            return self._sitemap(document)
        head = [line.lstrip("\ufeff") for line in islice(document.text, _HEAD_LINES)]
        lines = chain(head, document.text)
        table = find_table(head, named_table, self.base, self.on_problem)
        if table:
            return self._table(lines, table)
        starts = (n for n, line in enumerate(head, 1) if cells.resembles_address(cells.clean(line)))
        return self._plain(lines, next(starts, 1))

    def _sitemap(self, document: Document) -> Iterator[Listed]:
        for loc, lastmod, is_sitemap, line in read_xml(document):
            if is_sitemap:
                self._report(_INDEX, line, loc)
            elif url := self._url(loc, line):
                yield url, self._date(lastmod or "", line)

    def _plain(self, lines: Iterable[str], first_line: int) -> Iterator[Listed]:
        for number, line in enumerate(lines, 1):
            text = line.strip()
            # Nearly every line of a long list ends here.
            if text.isascii() and " " not in text and "\t" not in text and (url := absolute(text)):
                yield url, None
                continue
            text = cells.clean(text)
            if not text or text.startswith("#") or is_url_name(text):
                continue
            if number < first_line and not cells.address_in(text, self.base):
                continue
            first, *rest = text.split(maxsplit=1)
            date = ""
            if rest and cells.is_date(rest[0]):
                text, date = first, rest[0]
            elif rest and cells.is_address(first, self.base) and not _REST_OF_PATH.match(rest[0]):
                self._report(_SPACE, number, text)
                continue
            if url := self._url(text, number):
                yield url, self._date(date, number)

    def _table(self, lines: Iterable[str], table: Table) -> Iterator[Listed]:
        for number, raw in split_rows(lines, table.separator):
            row = [cells.clean(cell) for cell in raw]
            if not any(row) or row == table.header:
                continue
            row += [""] * (table.width - len(row))
            text = row[table.url]
            if number < table.first_line and not cells.resembles_address(text):
                continue
            if any(row[table.width :]):
                if table.url < table.width - 1:
                    self._report(_WIDE, number, text)
                    continue
                text = cells.clean(table.separator.join(raw[table.url :]))
            if url := self._url(text, number):
                date = "" if table.date is None else row[table.date]
                yield url, self._date(date, number, table.day_first)

    def _url(self, text: str, line: int) -> str | None:
        url = cells.address_in(text, self.base)
        if url is None:
            unusable = _BYTES if "\ufffd" in text else _NO_SEED if self.base else _NO_URL
            self._report(unusable if text else _EMPTY, line, text)
        return url

    def _date(self, text: str, line: int, day_first: bool | None = None) -> int | None:
        if not text:
            return None
        seconds = cells.time_in(text, day_first)
        if seconds is not None and plausible(seconds, self.now):
            return seconds
        self._report(_DATE if seconds is None else _RANGE, line, text)
        return None

    def _report(self, message: str, line: int, text: str) -> None:
        # repr keeps control characters out of the terminal.
        self.on_problem(_(message).format(line=line, text=repr(text[:120])))
