"""URL lists as people save them: plain text, tables and sitemaps."""

import csv
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from crawler.errors import SitecombError, UsageError
from crawler.i18n import N_, _
from crawler.lists import cells
from crawler.lists.document import ListDocument, open_document
from crawler.lists.layout import ListTable, find_table, is_url_name, split_rows
from crawler.lists.sitemap import read_xml
from crawler.page.times import plausible
from crawler.printable import printable
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import absolute
from crawler.urls.site import origin_of

MAX_LIST_BYTES = 1 << 30
MAX_LINE_BYTES = 1 << 20

_HEAD_LINES = 300
_HEAD_CHARACTERS = 1 << 20
_DATE_BESIDE = re.compile(r"(\S*[^\s,;])(?:\s*[,;]\s*|\s+)(\d[^,;]{7,40})")
_GLUED = re.compile(r"https?://(?:[^?]*[^?/=])?https?:?//", re.IGNORECASE)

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
_ABOVE = N_("Line {line} is skipped: {text} stands above the heading of its column.")
_TWO = N_("Line {line} is skipped: {text} runs two URLs together. Put each on its own line.")
_LOGIN = N_("Line {line} is skipped: {text} holds a user name or password. Leave them out.")
_QUOTE = N_("Line {line} opens a quote that takes in the URLs below it. Close the quote.")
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
        with (
            file.open("rb") as binary,
            open_document(binary, MAX_LIST_BYTES, MAX_LINE_BYTES) as document,
        ):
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

    def read(self, document: ListDocument, named_table: bool) -> Iterator[Listed]:
        if document.is_markup:
            return self._sitemap(document)
        start = document.text.readlines(_HEAD_CHARACTERS)
        head = [line.lstrip("\ufeff") for line in start[:_HEAD_LINES]]
        lines = chain(head, start[_HEAD_LINES:], document.text)
        table = find_table(head, named_table, self.base, self.on_problem)
        if table:
            return self._table(lines, table)
        starts = (n for n, line in enumerate(head, 1) if cells.resembles_address(cells.clean(line)))
        return self._plain(lines, next(starts, 1))

    def _sitemap(self, document: ListDocument) -> Iterator[Listed]:
        for loc, lastmod, is_sitemap, line in read_xml(document):
            if is_sitemap:
                self._report(_INDEX, line, loc)
            elif url := self._url(loc, line):
                yield url, self._date(lastmod or "", line)

    def _plain(self, lines: Iterable[str], first_line: int) -> Iterator[Listed]:
        for number, line in enumerate(lines, 1):
            text = line.strip()
            if not text:
                continue
            # Nearly every line of a long list ends here. These tests cost less than one regex.
            if (
                " " not in text
                and "\t" not in text
                and "," not in text
                and ";" not in text
                and "@" not in text
                and "//" not in text[8:]
                and "\ufffd" not in text
                and (url := absolute(text))
            ):
                yield url, None
                continue
            text = cells.clean(text)
            is_title = number < first_line and not cells.address_in(text, self.base)
            if text and not (is_title or text.startswith("#") or is_url_name(text)):
                yield from self._untidy_line(text, number)

    def _untidy_line(self, text: str, line: int) -> Iterator[Listed]:
        date = ""
        if (found := _DATE_BESIDE.fullmatch(text)) and cells.is_date(found[2]):
            text, date = found.groups()
        first, *rest = text.split(maxsplit=1)
        if rest and cells.is_address(first, self.base) and not cells.is_path_tail(rest[0]):
            self._report(_SPACE, line, text)
        elif url := self._url(text, line):
            yield url, self._date(date, line)

    def _table(self, lines: Iterable[str], table: ListTable) -> Iterator[Listed]:
        for number, row in split_rows(lines, table.separator):
            if len(row) < table.width:
                row += [""] * (table.width - len(row))
            text = cells.clean(row[table.url])
            if "\n" in "".join(row) and any("://" in cell.partition("\n")[2] for cell in row):
                self._report(_QUOTE, number, text)
            if not cells.resembles_address(text) and _is_filler(row, number, table):
                continue
            if table.header and number < table.first_line:
                self._report(_ABOVE, number, text)
                continue
            if extra := cells.clean("".join(row[table.width :])):
                if table.url < table.width - 1 or " " in extra or cells.is_date(extra):
                    self._report(_WIDE, number, text)
                    continue
                text = cells.clean(table.separator.join(row[table.url :]))
            if url := self._url(text, number):
                date = "" if table.date is None else cells.clean(row[table.date])
                yield url, self._date(date, number, table.day_first)

    def _url(self, text: str, line: int) -> str | None:
        if _GLUED.match(text):
            self._report(_TWO, line, text)
            return None
        url = cells.address_in(text, self.base)
        if url is None:
            unusable = _BYTES if "\ufffd" in text else _NO_SEED if self.base else _NO_URL
            self._report(unusable if text else _EMPTY, line, text)
        elif "@" in url and "@" in origin_of(url):
            self._report(_LOGIN, line, url)
            return None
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
        shown = f'"{printable(without_credentials(text)[:120])}"'
        self.on_problem(_(message).format(line=line, text=shown))


def _is_filler(row: list[str], line: int, table: ListTable) -> bool:
    """A title, an empty row, or the header, which comes again where files were joined."""
    row = [cells.clean(cell) for cell in row]
    return line < table.first_line or not any(row) or row == table.header
