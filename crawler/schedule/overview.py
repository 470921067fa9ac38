"""One page, or one sheet, for all the sites of sitecomb.toml."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crawler.clock import DAY, clock_time
from crawler.config.file import Config
from crawler.disk import replacing, writing_output
from crawler.errors import SitecombError
from crawler.explain.records import Records
from crawler.i18n import _
from crawler.logs.overview import EngineOverview
from crawler.push.wording import engine_name
from crawler.report import charts
from crawler.report.html import write_html
from crawler.report.sheet import text_cell, write_rows
from crawler.report.write import is_public, is_sheet, writer_for
from crawler.schedule.health import Condition, Health, examine
from crawler.schedule.outcome import Topic
from crawler.store.database import Row
from crawler.store.pushes import BAIDU
from crawler.store.runs import Run, RunStatus

TREND_DAYS = 30

_WORST_FIRST = (Condition.FAILING, Condition.HELD, Condition.OVERDUE, Condition.NEW, Condition.OK)


@dataclass
class SiteRow:
    health: Health
    report: Path | None = None
    trend: charts.Timeline | None = None
    growth: int | None = None
    """In listed URLs, over `TREND_DAYS`."""
    is_public: bool = False

    @property
    def link(self) -> str | None:
        return quote(f"{self.report.parent.name}/{self.report.name}") if self.report else None

    @property
    def last_run(self) -> str | None:
        last = self.health.last
        return (
            clock_time(last.ended_at, self.health.site.timezone) if last and last.ended_at else None
        )

    @property
    def baidu(self) -> EngineOverview | None:
        return self.health.spiders.engines[BAIDU] if self.health.spiders else None


@dataclass
class WrittenOverview:
    path: Path
    rows: list[SiteRow] = field(default_factory=list)

    @property
    def public(self) -> bool:
        return any(row.is_public for row in self.rows)

    def to_json(self) -> dict[str, Any]:
        sites = [
            {
                "site": row.health.name,
                "condition": row.health.condition,
                "listed": row.health.listed,
                "path": row.report and str(row.report),
            }
            for row in self.rows
        ]
        return {"path": str(self.path), "public": self.public, "sites": sites}


def write_overview(config: Config, path: Path, state: str | None) -> WrittenOverview:
    """An HTML overview links to each site's report, in a folder beside it."""
    as_sheet, written = is_sheet(path), WrittenOverview(path)
    folder = None if as_sheet else path.with_name(f"{path.stem}-sites")
    if folder:
        with writing_output(folder):
            folder.mkdir(parents=True, exist_ok=True)
    now, configured_at = time.time(), config.file.stat().st_mtime
    for site in config.sites:
        settings = site.model_copy(update={"state": state}) if state else site
        row = SiteRow(examine(settings, now, configured_at))
        try:
            _read_site(row, path, folder, now)
        except SitecombError as error:  # One site's trouble must not hide the others.
            row.health.problems.setdefault(Topic.CRAWL, str(error))
        written.rows.append(row)
    written.rows.sort(key=lambda row: _WORST_FIRST.index(row.health.condition))
    with writing_output(path), replacing(path) as file:
        if as_sheet:
            write_rows(_sheet_rows(written.rows), file)
        else:
            write_html(
                "overview.html",
                file,
                rows=written.rows,
                conditions=_WORST_FIRST,
                made_at=clock_time(now, config.sites[0].timezone),
                days=TREND_DAYS,
                engine_name=engine_name,
            )
    return written


def _read_site(row: SiteRow, path: Path, folder: Path | None, now: float) -> None:
    site = row.health.site
    if not site.location.exists():
        return
    with site.location.open_existing() as db:
        records = Records(db, site.name, site.timezone)
        runs = _trend_runs(records.history, now)
        if counts := [run.summary.listed for run in runs if run.summary]:
            row.trend, row.growth = charts.over_time(runs, site.timezone), counts[0] - counts[-1]
        row.is_public = is_public(path, records)
        if folder:
            row.report = Path(writer_for(folder / f"{site.key}.html")(records).path)


def _trend_runs(history: list[Run], now: float) -> list[Run]:
    """The published runs of the period and the one before it, the newest first."""
    published = [run for run in history if run.status is RunStatus.DONE]
    return published[: 1 + sum(run.started_at > now - TREND_DAYS * DAY for run in published)]


def _sheet_rows(rows: list[SiteRow]) -> Iterator[Row]:
    yield (
        *(_("Site"), _("Condition"), _("Last run"), _("URLs listed")),
        *(
            _("Change in {days} days").format(days=TREND_DAYS),
            _("Waiting for {engine}").format(engine=engine_name(BAIDU)),
        ),
        *(_("Baidu's visits"), _("Fetched by Baidu"), _("Problems")),
    )
    for row in rows:
        health, baidu = row.health, row.baidu
        yield (
            *(text_cell(health.name), health.condition, row.last_run, health.listed, row.growth),
            *(health.backlog.get(BAIDU), baidu and baidu.visits, baidu and baidu.fetched),
            text_cell(" ".join(" ".join(health.problems.values()).split())),
        )
