"""The report as CSV: a row for every address, those that need action first."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from typing import BinaryIO

from crawler.chunks import chunks
from crawler.explain.chains import redirect_chain
from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.i18n import _, unpack
from crawler.printable import printable
from crawler.reasons import Reason
from crawler.report.alarms import alarms, other_findings
from crawler.report.survey import Survey
from crawler.store.database import Row
from crawler.store.pages import Rendered
from crawler.store.push_log import PushState
from crawler.store.pushes import BAIDU, BaiduQueue

# A spreadsheet computes a cell that starts with one of these, in either width.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LONGEST_CELL = 32_767  # Excel's limit, in characters.

_PAGES = (
    "SELECT p.id, p.url, l.run, l.changed_run, l.lastmod, v.reason, v.detail, p.failure, a.status,"
    " a.title, a.rendered, g.page_id, g.depth, parent.url, s.state FROM pages p"
    " LEFT JOIN listings l ON l.profile = ? AND l.page_id = p.id"
    " LEFT JOIN verdicts v ON v.profile = ? AND v.page_id = p.id"
    " LEFT JOIN answers a ON a.page_id = p.id LEFT JOIN link_depths g ON g.page_id = p.id"
    " LEFT JOIN pages parent ON parent.id = g.parent_id"
    " LEFT JOIN pushes s ON s.engine = 'baidu' AND s.key = p.key"
)
_REMOVED = "FROM removals r WHERE r.profile = ? AND r.run = ?"


def write_sheet(survey: Survey, file: BinaryIO) -> None:
    file.write(b"\xef\xbb\xbf")  # Without the BOM, Excel reads the file as GBK.
    for rows in chunks(_Sheet(survey).rows()):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        file.write(text.getvalue().encode(errors="replace"))


def _text(value: str | None) -> str:
    """For anything that a site or a user wrote. A URL starts with its scheme, and needs none."""
    if not value:
        return ""
    if not value.isprintable():
        value = printable(value)
    return "'" + value if value.lstrip().startswith(_FORMULA_STARTS) else value


def _lines(urls: Iterable[str | None]) -> str:
    text = "\n".join(filter(None, urls))
    return text if len(text) <= _LONGEST_CELL else text[: text.rindex("\n", 0, _LONGEST_CELL)]


class _Sheet:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._db = survey, survey.db
        db, self._this_run = survey.db, (survey.profile, survey.run_id)
        self._labels = {reason.value: reason.label for reason in Reason} | {None: ""}
        removed = f"SELECT id FROM pages WHERE key IN (SELECT key {_REMOVED})"
        self._removed = set(db.column(removed, *self._this_run))
        self._flagged: dict[str, Collection[int]] = {
            "broken_link": survey.broken.counts,
            "dead_link": set(db.column("SELECT page_id FROM dead_links")),
            "redirect_chain": survey.chained,
            "canonical_ignored": set(db.column("SELECT page_id FROM ignored_canonicals")),
        }
        self._marked = set[int]().union(*self._flagged.values())
        self._pushed_root = BaiduQueue(db).origin + "/" if BAIDU in survey.engines else None

    def rows(self) -> Iterator[Row]:
        header = (
            *(_("URL"), _("Status"), _("Change"), _("Flags"), _("Reason"), _("Explanation")),
            *(_("Evidence"), _("HTTP status"), _("Title"), _("Clicks from the start page")),
            *("lastmod", _("Linked from"), _("Links to it"), _("Push to Baidu")),
        )
        yield header
        for row in self._notices():
            yield row + ("",) * (len(header) - len(row))
        yield from self._broken()
        profile, broken = self._survey.profile, self._survey.broken.counts
        every = self._db.stream(_PAGES + " ORDER BY p.id", profile, profile)
        yield from self._pages((row for row in every if row[0] not in broken), {})
        forgotten = f"SELECT url, reason {_REMOVED} AND NOT EXISTS"
        forgotten += " (SELECT 1 FROM pages WHERE pages.key = r.key)"
        for url, reason in self._db.stream(forgotten, *self._this_run):
            row = (url, "not_listed", "removed", "", reason, self._labels[reason])
            yield row + ("",) * (len(header) - len(row))

    def _notices(self) -> Iterator[Row]:
        records = self._survey.records
        site, summary = _text(records.site), self._survey.summary
        for status, title, lines in alarms(records):
            yield "", "notice", "", f"run_{status}", "", _text(" ".join([title, *lines])), site
        for glob in summary.traps:
            yield "", "notice", "", "trap", "", Reason.TRAP.label, _text(glob)
        for route in summary.hash_routes:
            yield "", "notice", "", "hash_route", "", _("A route after a #"), _text(route)
        for line in other_findings(summary):
            yield "", "notice", "", "", "", _text(line.strip())

    def _broken(self) -> Iterator[Row]:
        survey, db = self._survey, self._db
        query = f"{_PAGES} WHERE p.id {db.among} ORDER BY p.id"
        for ids in chunks(sorted(survey.broken.counts), 200):
            holders = {id: survey.broken.holders[id] for id in ids}
            urls = survey.urls([id for sources in holders.values() for id in sources])
            named = {id: _lines(map(urls.get, sources)) for id, sources in holders.items()}
            yield from self._pages(db.rows(query, *[survey.profile] * 2, db.numbers(ids)), named)

    def _pages(self, rows: Iterable[Row], holders: dict[int, str]) -> Iterator[Row]:
        survey, labels, root = self._survey, self._labels, self._pushed_root
        profile, this_run, waiting = (
            PROFILES[survey.profile],
            survey.run_id,
            PushState.WAITING.value,
        )
        for row in rows:
            id, url, run, changed_run, lastmod, reason, detail, failure, status = row[:9]
            title, rendered, placed, depth, parent, push = row[9:]
            if run:
                change = (
                    "added" if run == this_run else "changed" if changed_run == this_run else ""
                )
                if root and not push and url.startswith(root):
                    push = waiting
            else:
                change = "removed" if id in self._removed else ""
            flags = self._flags(id) if id in self._marked else []
            if run and reason:
                flags.append("removal_held")
            if run and failure:
                flags.append("failing")
            if run and placed and depth is None:
                flags.append("orphan")
            if rendered == Rendered.NEEDED:
                flags.append("needs_javascript")
            if "redirect_chain" in flags:
                hops = redirect_chain(self._db, url)
                detail = " -> ".join(f"{hop.url} ({hop.answer or '?'})" for hop in hops)
            elif "canonical_ignored" in flags and not detail:
                detail = self._db.value("SELECT target FROM answers WHERE page_id = ?", id)
            if detail := detail or failure:
                detail = unpack(detail)
            yield (
                *(url, "listed" if run else "not_listed", change, " ".join(flags), reason),
                *(labels[reason], _text(detail), status, _text(title), depth),
                lastmod and format_time(lastmod, profile),
                *((holders[id], survey.broken.counts[id]) if holders else (parent, "")),
                push,
            )

    def _flags(self, id: int) -> list[str]:
        return [flag for flag, ids in self._flagged.items() if id in ids]
