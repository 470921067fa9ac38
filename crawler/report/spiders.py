"""What the access logs show, as the report lays it out."""

from typing import NamedTuple

from crawler.clock import clock_time
from crawler.i18n import _
from crawler.logs import wording
from crawler.logs.overview import EngineOverview, Overview
from crawler.logs.spiders import SPIDERS
from crawler.report.table import Code, Link, Table


class SpiderSection(NamedTuple):
    lines: list[str]
    tables: list[Table]


def spider_section(overview: Overview, zone: str) -> SpiderSection:
    tables = [
        table
        for engine, found in overview.engines.items()
        for table in (_errors(engine, found, zone), _wasted(engine, found))
        if table.total
    ]
    return SpiderSection(wording.status_lines(overview, zone), tables)


def _errors(engine: str, found: EngineOverview, zone: str) -> Table:
    return Table(
        f"errors-{engine}",
        _("Errors that {spider} got").format(spider=SPIDERS[engine].name),
        _("The main addresses where its last visit failed, listed ones first."),
        [_("URL"), _("Answer"), _("Last visit")],
        [
            (Link(e.url, _("listed") if e.listed else None), str(e.status), clock_time(e.at, zone))
            for e in found.error_urls
        ],
        len(found.error_urls),
    )


def _wasted(engine: str, found: EngineOverview) -> Table:
    lines = {family: Code(line) for family, line in found.robots_lines.items()}
    return Table(
        f"wasted-{engine}",
        _("Visits that {spider} wasted").format(spider=SPIDERS[engine].name),
        _("It visited nothing listed in these families. No line here blocks a listed page."),
        [_("Address family"), _("Visits"), _("Example"), _("Line for robots.txt")],
        [
            (Code(each.family), each.visits, Link(each.example), lines.get(each.family))
            for each in found.wasted_families
        ],
        found.wasted,
        total_rows=len(found.wasted_families),
    )
