"""What a run noticed that its owner may want to act on, each with the option that does it."""

from collections.abc import Iterator
from shlex import quote

from crawler.i18n import N_, _
from crawler.reasons import Reason
from crawler.summary import Hold, Summary

_MOST_SHOWN = 10

_STOPS = {
    "max_pages": N_("The pass stopped at --max-pages. URLs waiting for the next run: {count:,}."),
    "max_time": N_("The pass stopped at --max-time. URLs waiting for the next run: {count:,}."),
    "gave_up": N_(
        "The pass was given up because the site kept failing. "
        "URLs waiting for the next run: {count:,}."
    ),
}
_CANONICALS = {
    "not_http": N_("Canonical tags ignored because they are not http(s) addresses: {count:,}."),
    "target_unlisted": N_(
        "Canonical tags ignored because their target cannot be listed: {count:,}."
    ),
    "home_page": N_(
        "Canonical tags ignored because most of the site names the home page: {count:,}. "
        "Fix the template, since search engines may obey them."
    ),
}
_HOLDS: dict[str, str] = {
    Hold.REMOVALS: N_("Held back: too many of the published URLs would be removed ({count:,})."),
    Hold.FAILURES: N_("Held back: over half of the known pages failed ({count:,})."),
    Hold.CHALLENGE: N_(
        "Held back: most pages ({count:,}) are one near-empty page, like a firewall's challenge. "
        "Let sitecomb through, with --user-agent, --header or --resolve if need be."
    ),
    Hold.APP_SHELL: N_(
        "Held back: the start page is an empty app shell that needs JavaScript. "
        "Crawl it with --render."
    ),
}


def hold_lines(summary: Summary) -> list[str]:
    if not summary.hold:
        return []
    gave_up = summary.stopped == "gave_up" and summary.hold == Hold.FAILURES
    lines = [
        _("Held back: the site kept failing. Check that it is up and lets sitecomb through.")
        if gave_up
        else _(_HOLDS[summary.hold]).format(count=summary.hold_count)
    ]
    if reason := summary.hold_reason:
        label = Reason(reason).label if reason in list(Reason) else reason
        lines.append(_("The main reason: {reason}.").format(reason=label))
    if summary.holds_in_a_row > 1:
        lines.append(_("Runs held back in a row: {count}.").format(count=summary.holds_in_a_row))
    lines.append(
        _("New pages were published, but nothing was removed.")
        if any(file.changed for file in summary.files)
        else _("No published file was changed.")
    )
    if gave_up:
        return lines
    return [*lines, _("If the result is right, run again with --accept-changes to publish it.")]


def finding_lines(summary: Summary) -> list[str]:
    return [*_about_the_pass(summary), *_about_the_site(summary), *summary.warnings]


def _about_the_pass(summary: Summary) -> Iterator[str]:
    if summary.adopted_from:
        message = _("{start} redirects to {site}, so that is the site that was crawled.")
        yield message.format(start=summary.adopted_from, site=summary.site)
    if summary.stopped:
        yield _(_STOPS[summary.stopped]).format(count=summary.waiting)
    if summary.failed and not summary.hold:
        yield _(
            "Pages that failed: {count:,}. Those that were listed stay listed for now, "
            "and later runs try them again."
        ).format(count=summary.failed)


def _about_the_site(summary: Summary) -> Iterator[str]:
    trap = _("{count:,} left out; --allow {glob}")
    yield from _listing(
        _("Traps were cut short. If one holds real pages, run with the option beside it:"),
        [
            trap.format(count=count, glob=quote(glob))
            for glob, count in sorted(summary.traps.items(), key=lambda pair: -pair[1])
        ],
    )
    for cause, count in summary.ignored_canonicals.items():
        yield _(_CANONICALS[cause]).format(count=count)
    if Reason.APP_SHELL in summary.left_out and summary.hold != Hold.APP_SHELL:
        yield _("Some pages are empty without JavaScript. Crawl with --render to list them.")
    yield from _listing(
        _("Routes after a # cannot be listed. Switch the app to history routing for these:"),
        summary.hash_routes,
    )
    yield from _listing(
        _("Rendered pages were kept from other origins. If they need one, run with:"),
        [f"--render-allow {quote(origin)}" for origin in summary.blocked_origins],
    )


def _listing(title: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield title
    yield from (f"  {entry}" for entry in entries[:_MOST_SHOWN])
    if len(entries) > _MOST_SHOWN:
        more = _("and {count:,} more, which --json gives")
        yield "  " + more.format(count=len(entries) - _MOST_SHOWN)
