"""`sitecomb validate FILE|URL...`"""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from crawler.cli import output
from crawler.errors import Exit
from crawler.i18n import N_, _
from crawler.validate.result import MAX_SHOWN, FileResult, Validation

_Sources = Annotated[
    list[str],
    Argument(metavar="FILE|URL", help=N_("Sitemaps to check: XML, txt or an index, gzip or not.")),
]
_Profile = Annotated[
    str, Option("--profile", metavar="baidu|google", help=N_("Whose rules to check against."))
]


def command(sources: _Sources, profile: _Profile = "baidu") -> Exit:
    from crawler.api import validate

    whole = Validation(profile.lower(), [])
    for source in dict.fromkeys(sources):
        for file in validate(source, whole.profile).files:
            whole.files.append(file)
            output.show(_lines(file))
    output.result(whole.to_json())
    return Exit.DONE if whole.valid else Exit.FAILED


def _lines(file: FileResult) -> Iterator[str]:
    verdict = (
        _("{source} is valid for {profile}. Entries: {entries:,}; warnings: {warnings:,}.")
        if file.valid
        else _(
            "{source} is not valid for {profile}. "
            "Entries: {entries:,}; errors: {errors:,}; warnings: {warnings:,}."
        )
    )
    totals = {"errors": file.total("error"), "warnings": file.total("warning")}
    yield verdict.format(source=file.source, profile=file.profile, entries=file.entries, **totals)
    for finding in file.findings:
        place = _("line {line}").format(line=finding.line) if finding.line else _("file")
        severity = _("error") if finding.severity == "error" else _("warning")
        yield "  " + _("{place}: {severity} [{code}] {message} {remedy}").format(
            place=place,
            severity=severity,
            code=finding.code,
            message=finding.message,
            remedy=finding.remedy,
        )
    for code, count in file.counts.items():
        if count > MAX_SHOWN:
            more = _("More of this kind, not shown: {count:,}.").format(count=count - MAX_SHOWN)
            yield f"  [{code}] {more}"
