"""The report as one HTML file that needs nothing else, and whose policy lets nothing else run."""

import hashlib
from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from crawler.clock import clock_time
from crawler.i18n import _, language_tag, ngettext
from crawler.printable import printable
from crawler.report import charts, inventory
from crawler.report.alarms import alarms, other_findings
from crawler.report.problems import problem_tables
from crawler.report.survey import Survey
from crawler.report.table import Link, Links
from crawler.urls.site import origin_of

_TEMPLATES = Path(__file__).parent / "templates"


def write_page(survey: Survey, file: BinaryIO) -> None:
    records, left_out = survey.records, charts.left_out(survey)
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    run = records.concluded
    html = (
        _environment(origin_of(records.site))
        .get_template("page.html")
        .render(
            lang=language_tag(),
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)};"
            " base-uri 'none'; form-action 'none'",
            site=records.site,
            profile=survey.profile,
            ended=run and clock_time(run.ended_at or run.started_at, records.timezone),
            summary=survey.summary,
            alarms=list(alarms(records)),
            findings=other_findings(survey.summary),
            problems=problem_tables(survey),
            changes=inventory.change_tables(survey),
            timeline=charts.over_time(survey),
            depths=charts.by_depth(survey),
            sections=charts.by_section(survey),
            reasons=charts.bars((reason.label, count) for reason, count in left_out.items()),
            left_out=inventory.left_out_table(survey, left_out),
            backlogs=inventory.backlog_tables(survey),
            files=inventory.files_table(survey),
        )
    )
    file.write(html.encode(errors="replace"))


def _environment(origin: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"_": _, "ngettext": ngettext}
    environment.filters |= {
        "number": "{:,}".format,
        "printable": printable,
        "readable": partial(_readable, origin),
    }
    environment.tests["link"] = lambda cell: isinstance(cell, Link)
    environment.tests["links"] = lambda cell: isinstance(cell, Links)
    return environment


def _source(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _readable(origin: str, url: str) -> str:
    """Without the site's own origin, and with Chinese as characters unless it is not UTF-8."""
    short = url.removeprefix(origin) if url.startswith(origin + "/") else url
    decoded = unquote(short)
    return printable(short if "\ufffd" in decoded or decoded.isascii() else decoded)
