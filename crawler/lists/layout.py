"""How a URL list is laid out, judged from its first lines: separator, header and columns."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from crawler.i18n import _
from crawler.lists.cells import (
    clean,
    day_comes_first,
    is_address,
    is_date,
    is_path_tail,
    resembles_address,
)

_SEPARATORS = "\t,;|，"
_URL_NAME = re.compile(
    r"((page|full|top)[ _-]?)?(urls?|loc|address|links?|path|permalink|pages?)"
    r"|(页面|文章|网页)?(网址|链接|地址|url)(地址)?",
    re.IGNORECASE,
)
_OTHER_URL = re.compile(r"image|img|thumb|photo|refer|source|parent|图|来源", re.IGNORECASE)
_MODIFIED = re.compile(r"mod|updat|chang|edit|更新|修改", re.IGNORECASE)
_DATE_NAME = re.compile(r"last[ _-]?mod|modified|updated|\bdate\b|日期|[新改布]时间", re.IGNORECASE)
_OTHER_DATE = re.compile(
    r"crawl|fetch|check|visit|index|expir|export|抓取|访问|收录|过期|导出", re.IGNORECASE
)

Row = list[str]


@dataclass(frozen=True, slots=True)
class ListTable:
    separator: str
    first_line: int
    """Lines above this one are titles and the header."""
    header: Row
    width: int
    url: int
    date: int | None
    day_first: bool | None


def split_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row with the number of its first line. Raises csv.Error."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        yield number, row
        number = reader.line_num + 1


def is_url_name(cell: str) -> bool:
    return bool(_URL_NAME.fullmatch(cell))


def find_table(
    head: list[str], named_table: bool, base: str | None, on_problem: Callable[[str], None]
) -> ListTable | None:
    """None for one URL a line. `named_table` says that the file's name ends in .csv or .tsv."""
    splits = {
        separator: [(n, [clean(cell) for cell in row]) for n, row in split_rows(head, separator)]
        for separator in _SEPARATORS
    }
    scores = {key: _score(rows, named_table or key == "\t", base) for key, rows in splits.items()}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator][0]:
        return None
    rows = splits[separator]
    header_line, header = _header(rows, base)
    data = [(n, row) for n, row in _with_address(rows, base) if n > header_line]
    counts = Counter(i for _n, row in data for i, cell in enumerate(row) if is_address(cell, base))
    url = _url_column(counts, header, on_problem)
    body = [(n, row) for n, row in data if is_address(_at(row, url), base)]
    usual = Counter(len(row) for _n, row in body).most_common(1)[0][0]
    width = len(header) if len(header) > 1 else usual
    if len(header) < 2 and url == 0 and separator != "\t":
        _warn_of_cut_urls(body, separator, named_table, on_problem)
    date = _date_column([row for _n, row in body], header, width, on_problem)
    order = None if date is None else day_comes_first(_at(row, date) for _n, row in body)
    first_line = header_line + 1 if header else body[0][0]
    return ListTable(separator, first_line, header, width, url, date, order)


def _at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _with_address(rows: list[tuple[int, Row]], base: str | None) -> list[tuple[int, Row]]:
    return [(n, row) for n, row in rows if any(is_address(cell, base) for cell in row)]


def _header(rows: list[tuple[int, Row]], base: str | None) -> tuple[int, Row]:
    """The row that names a URL column, else a row of full width right above the data."""
    data = _with_address(rows, base)
    first_line, first_row = data[0]
    # A title may quote the site's address, so the header may come after one such row.
    last_line = data[1][0] if len(data) > 1 else first_line
    top = [
        (n, row)
        for n, row in rows
        if n < last_line and any(row) and not any(map(resembles_address, row))
    ]
    if named := [(n, row) for n, row in top if any(map(is_url_name, row))]:
        return ([(n, row) for n, row in named if n < first_line] or named)[-1]
    for n, row in [(n, row) for n, row in top if n < first_line][-1:]:
        if len(row) == len(first_row) and any(row[1:]) and not any(map(is_date, row)):
            return n, row
    return 0, []


def _score(rows: list[tuple[int, Row]], expected: bool, base: str | None) -> tuple[int, int]:
    """How many rows bear a separator out. URLs hold commas too, so cutting one proves nothing."""
    data = [row for _n, row in _with_address(rows, base)]
    if not data:
        return 0, 0
    header = _header(rows, base)[1]
    named = any(map(is_url_name, header))
    cut = [row for row in data if len(row) > 1]
    plain = sum(not is_address(row[0], base) or _stands_alone(row[1], base) for row in cut)
    if named and len(header) > 1:
        return len(data) + 1, plain
    if plain * 2 > len(data) or (expected and not named and len(cut) == len(data)):
        return len(cut), plain
    return 0, 0


def _stands_alone(cell: str, base: str | None) -> bool:
    """Whether a cell is unlikely to be the tail of the URL before it."""
    return not cell or " " in cell or not cell.isascii() or is_date(cell) or is_address(cell, base)


def _warn_of_cut_urls(
    body: list[tuple[int, Row]], separator: str, expected: bool, on_problem: Callable[[str], None]
) -> None:
    """With no header, say so if what is cut off could be part of the URL."""
    for line, row in body:
        tail = _at(row, 1)
        if tail and " " not in tail and (is_path_tail(row[-1]) if expected else not is_date(tail)):
            message = _(
                "Line {line} and those like it are cut at {separator} into columns. "
                "If that belongs to the URLs, put quotes around them."
            )
            on_problem(message.format(line=line, separator=repr(separator)))
            return


def _url_column(counts: Counter[int], header: Row, on_problem: Callable[[str], None]) -> int:
    columns = sorted(i for i, count in counts.items() if count * 2 > max(counts.values()))
    named = [i for i in sorted(counts) if is_url_name(_at(header, i))]
    pages = named or sorted(columns, key=lambda i: bool(_OTHER_URL.search(_at(header, i))))
    if len(pages) > 1:
        message = _(
            "Several columns hold URLs, and only column {column} is read. "
            "To choose another, give it alone the heading url."
        )
        on_problem(message.format(column=pages[0] + 1))
    return pages[0]


def _date_column(
    body: list[Row], header: Row, width: int, on_problem: Callable[[str], None]
) -> int | None:
    def holds_dates(column: int) -> bool:
        cells = [cell for row in body if (cell := _at(row, column))]
        return sum(map(is_date, cells)) * 2 > len(cells)

    dated = [
        i
        for i in range(width)
        if not _OTHER_DATE.search(_at(header, i))
        and (_DATE_NAME.search(_at(header, i)) or holds_dates(i))
    ]
    dated = [i for i in dated if _MODIFIED.search(_at(header, i))] or dated
    if len(dated) > 1:
        dated = [i for i in dated if _at(header, i).lower() == "lastmod"] or dated
    if len(dated) > 1:
        message = _(
            "Columns {columns} all hold dates, so none is used. "
            "Give the one that says when a page changed the heading lastmod."
        )
        on_problem(message.format(columns=", ".join(str(i + 1) for i in dated)))
    return dated[0] if len(dated) == 1 else None
