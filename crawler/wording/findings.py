"""What a run noticed that its owner may want to act on, each with the option that does it."""

from collections.abc import Iterator
from shlex import quote

from crawler.i18n import N_, _, ngettext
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
        "Held back: the site gives a firewall's challenge, an error or a maintenance page in the "
        "place of its own pages ({count:,}). If it is a firewall, "
        "let sitecomb through, with --user-agent, --header or --resolve if need be."
    ),
    Hold.APP_SHELL: N_(
        "Held back: the start page is an empty app shell that needs JavaScript. "
        "Crawl it with --render."
    ),
}


def hold_lines(summary: Summary) -> list[str]:
    if not summary.hold:
        return []
    if summary.hold == Hold.FLOOD:
        return list(_flood_lines(summary))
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
    if gave_up or (summary.stand_ins and summary.hold == Hold.CHALLENGE):
        return lines
    return [*lines, _("If the result is right, run again with --accept-changes to publish it.")]


def _flood_lines(summary: Summary) -> Iterator[str]:
    linked, named = _("{count:,} like {glob}, linked from {url}"), _("{count:,} like {glob}")
    yield from _listing(
        _("Held back: a flood of new pages ({count:,}). The rest of the run was published.").format(
            count=summary.hold_count
        ),
        [
            (linked if flood.source else named).format(
                count=flood.pages, glob=flood.pattern, url=flood.source
            )
            for flood in summary.floods
        ],
    )
    yield _(
        "If they are not yours, the site has been hacked: remove them and the links to them. "
        "If they are, run again with --accept-changes to publish them."
    )


def finding_lines(summary: Summary) -> list[str]:
    return [*_about_the_pass(summary), *_about_the_site(summary), *summary.warnings]


def _about_the_pass(summary: Summary) -> Iterator[str]:
    if summary.adopted_from:
        message = _("{start} redirects to {site}, so that is the site that was crawled.")
        yield message.format(start=summary.adopted_from, site=summary.site)
    if summary.stopped:
        yield _(_STOPS[summary.stopped]).format(count=summary.waiting)
    if summary.failed and summary.is_published:
        yield _(
            "Pages that failed: {count:,}. Those that were listed stay listed for now, "
            "and later runs try them again."
        ).format(count=summary.failed)
    if summary.stand_ins and summary.is_published:
        yield _(
            "Of those, {count:,} gave a firewall's challenge, an error or a maintenance page. "
            "If such a page is real, name it with --allow, or `allow` in sitecomb.toml."
        ).format(count=summary.stand_ins)
    if summary.false_404s:
        yield _("The site answered 404 for pages that exist, so those were requested again.")
    if summary.concurrency_limit:
        message = _("The site gives wrong answers when it is busy. Requests at once: {count}.")
        yield message.format(count=summary.concurrency_limit)


def _about_the_site(summary: Summary) -> Iterator[str]:
    traps = sorted(summary.traps.items(), key=lambda pair: -pair[1])
    yield from _listing(
        _("Traps were cut short:"), [_trap_line(glob, count) for glob, count in traps]
    )
    yield from _listing(
        _(
            "A script turns the pages of these lists, and its addresses cannot be read. "
            "Name the later pages with --seeds, or run with:"
        ),
        [f"--render-only {quote(glob)}" for glob in summary.unread_pagers],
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


def _trap_line(glob: str, count: int) -> str:
    if count:
        message = ngettext(
            "{glob} has no end, and {count:,} of its addresses was left out.",
            "{glob} has no end, and {count:,} of its addresses were left out.",
            count,
        )
    else:
        message = _("{glob} has no end, so its further links were not followed.")
    remedy = _("If they are real pages, use `allow` in sitecomb.toml, or --allow {glob}").format(
        glob=quote(glob)
    )
    return message.format(glob=glob, count=count) + " " + remedy


def _listing(title: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield title
    yield from (f"  {entry}" for entry in entries[:_MOST_SHOWN])
    if len(entries) > _MOST_SHOWN:
        more = _("and {count:,} more, which --json gives")
        yield "  " + more.format(count=len(entries) - _MOST_SHOWN)
