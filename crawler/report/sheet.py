"""The report as CSV: a row for every address, those that need action first."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from typing import BinaryIO

from crawler.chunks import chunks
from crawler.explain.advice import answer_text
from crawler.explain.chains import redirect_chain
from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.i18n import _, unpack
from crawler.printable import printable, spreadsheet_text
from crawler.reasons import Reason
from crawler.report.alarms import alarms, other_findings
from crawler.report.survey import Survey
from crawler.report.table import profile_name
from crawler.site.families import family_of
from crawler.store import pages, sheet
from crawler.store.census import Obstacle
from crawler.store.database import Row
from crawler.store.pages import Rendered
from crawler.store.push_log import PushState
from crawler.store.pushes import BAIDU, BaiduQueue
from crawler.store.sheet import Address

_LONGEST_CELL = 32_767  # Excel's limit, in characters.
_OBSTACLES = [
    " ".join(str(each.name).lower() for each in Obstacle(flags))
    for flags in range(1 << len(Obstacle))
]


def write_sheet(survey: Survey, file: BinaryIO) -> None:
    write_rows(_Sheet(survey).rows(), file)


def write_rows(every: Iterable[Row], file: BinaryIO) -> None:
    file.write(b"\xef\xbb\xbf")  # Without the BOM, Excel reads the file as GBK.
    for rows in chunks(every, 200):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        file.write(text.getvalue().encode(errors="replace"))


def text_cell(value: str | None) -> str:
    """For anything that a site or a user wrote. A URL or a family needs none."""
    if not value:
        return ""
    return spreadsheet_text(value if value.isprintable() else printable(value))


def _lines(urls: Iterable[str | None]) -> str:
    text = "\n".join(filter(None, urls))
    return text if len(text) <= _LONGEST_CELL else text[: text.rindex("\n", 0, _LONGEST_CELL)]


class _Sheet:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._db = survey, survey.db
        db, self._this_run = survey.db, (survey.profile, survey.run_id)
        self._labels = {reason.value: reason.label for reason in Reason} | {None: ""}
        self._removed = sheet.removed_ids(db, *self._this_run)
        self._flagged: dict[str, Collection[int]] = {
            "broken_link": survey.broken.counts,
            "dead_link": sheet.dead_ids(db),
            "redirect_chain": survey.chained,
            "canonical_ignored": sheet.ignored_canonical_ids(db),
        }
        self._marked = set[int]().union(*self._flagged.values())
        self._pushed_root = BaiduQueue(db).origin + "/" if BAIDU in survey.engines else None

    def rows(self) -> Iterator[Row]:
        profiles, broken = self._survey.records.profiles, self._survey.broken.counts
        header = (
            *(_("URL"), _("Status"), _("Change"), _("Flags"), _("Reason"), _("Explanation")),
            *(_("Evidence"), _("HTTP status"), _("Title"), _("Clicks from the start page")),
            *("lastmod", _("Linked from"), _("Links to it"), _("Push to Baidu")),
            *(_("Address family"), _("Obstacles")),
            *(
                heading.format(engine=profile_name(profile))
                for profile in profiles[1:]
                for heading in (_("Status for {engine}"), _("Reason for {engine}"))
            ),
        )
        yield header
        for row in self._notices():
            yield row + ("",) * (len(header) - len(row))
        yield from self._broken()
        every = sheet.addresses(self._db, profiles)
        yield from self._pages((page for page in every if page.id not in broken), {})
        for url, reason in sheet.forgotten(self._db, *self._this_run):
            row = (url, "not_listed", "removed", "", reason, self._labels[reason])
            yield row + ("",) * (len(header) - len(row))

    def _notices(self) -> Iterator[Row]:
        records = self._survey.records
        site, summary = text_cell(records.site), self._survey.summary
        for status, title, lines in alarms(records):
            yield "", "notice", "", f"run_{status}", "", text_cell(" ".join([title, *lines])), site
        for glob in summary.traps:
            yield "", "notice", "", "trap", "", Reason.TRAP.label, text_cell(glob)
        for route in summary.hash_routes:
            yield "", "notice", "", "hash_route", "", _("A route after a #"), text_cell(route)
        for line in other_findings(summary):
            yield "", "notice", "", "", "", text_cell(line.strip())

    def _broken(self) -> Iterator[Row]:
        survey, db = self._survey, self._db
        for ids in chunks(sorted(survey.broken.counts), 200):
            holders = {id: survey.broken.holders[id] for id in ids}
            urls = pages.urls_of(db, [id for sources in holders.values() for id in sources])
            named = {id: _lines(map(urls.get, sources)) for id, sources in holders.items()}
            yield from self._pages(sheet.addresses(db, survey.records.profiles, ids), named)

    def _pages(self, addresses: Iterable[Address], holders: dict[int, str]) -> Iterator[Row]:
        survey, labels, root = self._survey, self._labels, self._pushed_root
        profile, this_run, obstacles = PROFILES[survey.profile], survey.run_id, survey.obstacles
        waiting, has_two_profiles = PushState.WAITING.value, len(survey.records.profiles) > 1
        for page in addresses:
            id, url, push, detail = page.id, page.url, page.push_state, page.detail
            flags = self._flags(id) if id in self._marked else []
            if run := page.listed_run:
                is_changed = page.changed_run == this_run
                change = "added" if run == this_run else "changed" if is_changed else ""
                if root and not push and not page.is_barred and url.startswith(root):
                    push = waiting
                if page.reason:
                    flags.append("removal_held")
                if page.is_failing:
                    flags.append("failing")
                if page.is_orphan:
                    flags.append("orphan")
            else:
                change = "removed" if id in self._removed else ""
            if page.rendered and page.rendered == Rendered.NEEDED:
                flags.append("needs_javascript")
            if "redirect_chain" in flags:
                hops = redirect_chain(self._db, url)
                detail = " -> ".join(f"{hop.url} ({hop.answer or '?'})" for hop in hops)
            row: Row = (
                url,
                "listed" if run else "not_listed",
                change,
                " ".join(flags),
                page.reason,
                labels[page.reason],
                detail and text_cell(answer_text(unpack(detail))),
                page.status,
                text_cell(page.title),
                page.depth,
                page.lastmod and format_time(page.lastmod, profile),
                holders[id] if holders else page.parent,
                survey.broken.counts[id] if holders else "",
                push,
                family_of(url),
                _OBSTACLES[obstacles[id]] if id < len(obstacles) else "",
            )
            if has_two_profiles:
                row += ("listed" if page.other_run else "not_listed", page.other_reason)
            yield row

    def _flags(self, id: int) -> list[str]:
        return [flag for flag, ids in self._flagged.items() if id in ids]
