"""An explanation in plain lines. Whoever shows them escapes the site's text."""

from collections.abc import Iterator
from dataclasses import replace
from shlex import quote

from crawler.clock import clock_time
from crawler.explain import advice
from crawler.explain.chains import is_loop
from crawler.explain.learned import random_links_line
from crawler.explain.model import Explanation, Listing
from crawler.i18n import N_, _, ngettext
from crawler.logs.wording import url_lines
from crawler.push.wording import engine_name
from crawler.reasons import Reason
from crawler.store.push_log import PushState
from crawler.store.runs import RunStatus
from crawler.urls.site import target_of

_PATH_ENDS_SHOWN = 6

_SOURCES = {
    "modified": N_("lastmod: {date}, the time of modification that the page states."),
    "header": N_("lastmod: {date}, from the Last-Modified header."),
    "published": N_("lastmod: {date}, the time of publication that the page states."),
    "sitemap": N_("lastmod: {date}, from the site's own sitemap."),
    "feed": N_("lastmod: {date}, from the site's own feed."),
    "seen": N_("lastmod: {date}, when a crawl saw the content change."),
}
_LAST_RUN: dict[str | None, str] = {
    RunStatus.OPEN: N_("A run is under way, or was interrupted. This may change when it ends."),
    RunStatus.HELD: N_("The last run was held back. If it is right, use --accept-changes."),
    RunStatus.FAILED: N_("The last run failed. `sitecomb report` gives the cause."),
}


def explanation_lines(about: Explanation) -> list[str]:
    paragraphs = [
        [about.url, *_verdicts(about)],
        list(_page(about)),
        list(_place(about)),
        list(_learned(about)),
        [] if about.spiders is None else url_lines(about.spiders, about.timezone),
        [_(_LAST_RUN[about.last_run])] if about.last_run in _LAST_RUN else [],
    ]
    return [line for lines in paragraphs if lines for line in ("", *lines)][1:]


def _verdicts(about: Explanation) -> Iterator[str]:
    if about.hash_route:
        yield _("A route after a # cannot be listed. This is about the page that holds it.")
    alike = all(
        replace(each, profile="") == replace(about.profiles[0], profile="")
        for each in about.profiles
    )
    for listing in about.profiles[:1] if alike else about.profiles:
        verdict, *details = _verdict(about, listing)
        yield verdict if alike else f"{listing.profile}: {verdict}"
        yield from (f"  {line}" for line in details)
    for url in about.similar:
        yield _("Did you mean {url}").format(url=url)
    for push in about.pushes:
        state = PushState(push.state).label
        when = f" ({clock_time(push.pushed_at, about.timezone)})" if push.pushed_at else ""
        yield _("{engine}: {state}.").format(engine=engine_name(push.engine), state=state + when)
    if about.push_barred:
        yield _("It is never pushed, because of a rule with push = false.")


def _verdict(about: Explanation, listing: Listing) -> Iterator[str]:
    """The verdict first, then its details."""
    reason = Reason(listing.reason) if listing.reason else None
    if listing.listed and reason:
        yield _("Still listed, but the last run would remove it: {reason}.").format(
            reason=reason.label
        )
    elif listing.listed:
        yield _("Listed.")
    elif reason:
        yield _("Not listed: {reason}.").format(reason=reason.label)
    elif not about.known:
        yield _("Not listed: no link that sitecomb follows leads to it.")
        yield _("Link to it with a plain <a href> that is not nofollow, or name it with --seeds.")
    elif about.last_run == RunStatus.HELD:
        yield _("Not listed yet: it qualifies, but the run that found it was held back.")
    else:
        yield _("Not listed yet: the run that found it has not published its files.")
    if reason:
        yield from _grounds(about, listing, reason)
    if listing.listed:
        yield from (_("File: {url}").format(url=url) for url in listing.files)
        yield from _date(listing)
    if listing.removed_at and listing.removed_for:
        yield _("It was listed until {time}, and was removed as: {reason}.").format(
            time=clock_time(listing.removed_at, about.timezone),
            reason=Reason(listing.removed_for).label,
        )


def _date(listing: Listing) -> Iterator[str]:
    if not (listing.lastmod and listing.lastmod_source):
        yield _("No lastmod: the page gives no date that can be true, and has not changed.")
        return
    yield _(_SOURCES[listing.lastmod_source]).format(date=listing.lastmod)
    if listing.date_text:
        yield _("The text that gave the date: {text}").format(text=listing.date_text)
    if listing.date_slot:
        yield _("Where the date stands in the page: {part}").format(part=listing.date_slot)
    if listing.edited_part:
        yield _("The part of the page that last changed: {part}").format(part=listing.edited_part)


def _grounds(about: Explanation, listing: Listing, reason: Reason) -> Iterator[str]:
    if evidence := advice.evidence(reason, listing.detail):
        yield evidence
    if reason is Reason.OUT_OF_SCOPE:
        yield _("The site that was crawled: {site}").format(site=about.site)
    if reason is Reason.REDIRECT:
        for number, hop in enumerate(about.redirects):
            yield f"{'-> ' if number else '   '}{hop.url}  ({hop.answer or _('not requested')})"
        if is_loop(about.redirects):
            yield _("These redirects go round in a loop.")
    if listing.instead:
        yield _("Listed in its place: {url}").format(url=listing.instead)
    if remedy := advice.remedy(reason):
        yield remedy
    if listing.allow:
        yield advice.allow_line(listing.allow)
    elif reason is Reason.TRAP:
        yield _("If it is a real page, name it with --seeds.")


def _page(about: Explanation) -> Iterator[str]:
    def at(moment: int) -> str:
        return clock_time(moment, about.timezone)

    if about.title:
        yield _("Title: {title}").format(title=about.title)
    if about.article:
        yield _("It is an article, going by its own content.")
    elif about.article is not None and about.listed:
        yield _("It is a list or another page that is not an article.")
    if about.failing_since:
        message = _("It has failed since {time}: {failure}")
        yield message.format(
            time=at(about.failing_since), failure=advice.answer_text(about.failure or "")
        )
        if about.listed and advice.is_stand_in(about.failure or ""):
            yield advice.allow_line(target_of(about.url))
        if about.listed:
            yield _("A failing page stays listed for seven days, and longer during an outage.")
    elif about.checked_at and about.status:
        message = _("Last checked at {time}: status {status}.")
        yield message.format(time=at(about.checked_at), status=about.status)
    if about.dead_since:
        yield _("It has been in dead-links.txt since {time}.").format(time=at(about.dead_since))
    if about.canonical_ignored:
        cause = _(advice.IGNORED_CANONICALS[about.canonical_ignored])
        message = _("Its canonical, {url}, was ignored because {cause}.")
        yield message.format(url=about.canonical, cause=cause)
    if about.needs_javascript:
        yield _("Its content exists only after JavaScript has run, so Baidu may not see it.")


def _place(about: Explanation) -> Iterator[str]:
    if about.linked_from:
        yield _("Linked from: {url}").format(url=about.linked_from)
    if about.in_sitemap:
        yield _("Named in the site's own sitemap: {url}").format(url=about.in_sitemap)
    if about.seed:
        yield _("Named in --seeds.")
    if about.by_script:
        yield _("Only scripts link to it, so Baidu may not find it. Add a plain <a href>.")
    if about.orphan:
        yield _("It is an orphan: no path of links leads to it from the start page.")
    elif len(about.click_path) == 1:
        yield _("It is the start page.")
    elif path := about.click_path:
        yield ngettext(
            "{count:,} click from the start page:",
            "{count:,} clicks from the start page:",
            about.depth or 0,
        ).format(count=about.depth)
        if len(path) > 2 * _PATH_ENDS_SHOWN + 1:
            path = [*path[:_PATH_ENDS_SHOWN], "...", *path[-_PATH_ENDS_SHOWN:]]
        yield from (f"  {url}" for url in path)


def _learned(about: Explanation) -> Iterator[str]:
    if dropped := about.dropped_parameter:
        message = (
            _("The parameter {name} is dropped: it changed nothing on {url}")
            if dropped.example
            else _("The parameter {name} is dropped: it looks like a session id.")
        )
        yield message.format(name=dropped.name, url=dropped.example)
        message = _("To keep it, name it in a rule's keep_params, or run with --allow {glob}")
        yield "  " + message.format(glob=quote(dropped.allow))
    if family := about.family:
        yield _("Address family: {pattern}").format(pattern=family.pattern)
        if family.holds_trap:
            yield "  " + _("A trap was found among its addresses.")
        for part in family.noisy_parts:
            yield "  " + _("This part differs at every request, and is ignored: {part}").format(
                part=part
            )
        if family.random_links:
            yield "  " + random_links_line(family.random_links)
