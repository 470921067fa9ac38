"""Writing a report: the format by the file's ending, and the file whole or not at all."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from crawler.disk import replacing, writing_output
from crawler.errors import UsageError
from crawler.explain.records import Records
from crawler.i18n import _
from crawler.report.survey import Survey


@dataclass
class Written:
    path: str
    site: str
    listed: int
    added: int
    removed: int
    public: bool
    """It was asked for inside the folder of the sitemaps."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def writer_for(path: Path) -> Callable[[Records], Written]:
    """Refuses a wrong ending before any store is opened."""
    if is_sheet(path):
        from crawler.report.sheet import write_sheet as render
    else:
        from crawler.report.page import write_page as render

    def write(records: Records) -> Written:
        survey = Survey(records)
        with writing_output(path), replacing(path) as file:
            render(survey, file)
        summary = survey.summary
        counts = (summary.listed, summary.added, summary.removed)
        return Written(str(path), records.site, *counts, is_public(path, records))

    return write


def is_sheet(path: Path) -> bool:
    if path.suffix.lower() not in (".html", ".htm", ".csv"):
        raise UsageError(
            _("--output takes a file that ends in .html or .csv, such as report.html.")
        )
    return path.suffix.lower() == ".csv"


def is_public(path: Path, records: Records) -> bool:
    folders = {os.path.realpath(Path(file.path).parent) for file in records.files}
    return any(map(Path(os.path.realpath(path)).is_relative_to, folders))
