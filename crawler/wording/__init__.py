"""A run's summary in plain lines, for the terminal, notices and the report alike.

The lines hold text from the site as it came: whoever shows them escapes them.
"""

from collections.abc import Iterator

from crawler.i18n import _, ngettext
from crawler.reasons import Reason
from crawler.summary import Summary
from crawler.wording.files import file_lines, files_to_register
from crawler.wording.findings import finding_lines, hold_lines

__all__ = [
    "file_lines",
    "files_to_register",
    "finding_lines",
    "headline",
    "hold_lines",
    "summary_lines",
]


def summary_lines(summary: Summary) -> list[str]:
    """What to do next comes last, where a terminal leaves it in view."""
    paragraphs = [
        [headline(summary), *_effort(summary)],
        list(_families(summary)),
        list(_left_out(summary)),
        finding_lines(summary),
        file_lines(summary),
        hold_lines(summary),
    ]
    return [line for lines in paragraphs if lines for line in ("", *lines)][1:]


def headline(summary: Summary) -> str:
    if not summary.is_published:
        return _("{site}: held back, because the result looks wrong.").format(site=summary.site)
    return ngettext(
        "{site}: {listed:,} URL listed ({added:,} added, {changed:,} changed, "
        "{removed:,} removed).",
        "{site}: {listed:,} URLs listed ({added:,} added, {changed:,} changed, "
        "{removed:,} removed).",
        summary.listed,
    ).format_map(vars(summary))


def _effort(summary: Summary) -> Iterator[str]:
    if summary.requests:
        yield ngettext(
            "{requests:,} request in {seconds:,.1f} s: {megabytes:,.2f} MB, "
            "{unchanged:,} unchanged, {failed:,} failed.",
            "{requests:,} requests in {seconds:,.1f} s: {megabytes:,.2f} MB, "
            "{unchanged:,} unchanged, {failed:,} failed.",
            summary.requests,
        ).format(megabytes=summary.bytes / 1e6, **vars(summary))
    if summary.quick:
        yield _("This was a quick run: it looked for new pages and re-checked some of the rest.")
    if summary.resumed:
        yield _("It went on from where an earlier run had stopped.")


def _families(summary: Summary) -> Iterator[str]:
    if len(summary.families) < 2:
        return
    yield (
        _("The largest address families that are listed, estimated from a sample:")
        if summary.families[0].is_estimate
        else _("The largest address families that are listed:")
    )
    width = len(f"{summary.families[0].pages:,}")
    for family in summary.families:
        label = _("{pattern}, such as {url}").format(pattern=family.pattern, url=family.example)
        yield f"  {family.pages:{width},}  {label}"
    yield _(
        "`sitecomb report` shows more, with the rule that leaves each out. Look before you push."
    )


def _left_out(summary: Summary) -> Iterator[str]:
    if not summary.left_out:
        return
    yield _("Left out:")
    counts = sorted(summary.left_out.items(), key=lambda pair: -pair[1])
    width = len(f"{counts[0][1]:,}")
    for reason, count in counts:
        label = Reason(reason).label
        if example := summary.examples.get(reason):
            label = _("{reason}, such as {url}").format(reason=label, url=example)
        yield f"  {count:{width},}  {label}"
    if summary.requests:
        yield _("`sitecomb why URL` explains any one address.")
