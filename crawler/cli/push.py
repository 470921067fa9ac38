"""`sitecomb push SITE`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteName, State
from crawler.errors import Exit, UsageError
from crawler.i18n import N_, _

if TYPE_CHECKING:
    from crawler.config.keys import PushKeys
    from crawler.config.settings import SiteSettings

_URL_HELP = N_("Send just this page. One that is not listed yet is checked and listed first.")
_ALL_HELP = N_("Send IndexNow every listed URL, and not only those that changed.")
_RESEND_HELP = N_("Also send URLs that were rejected or got no answer, or any that --url names.")


def command(
    site: SiteName,
    url: Annotated[list[str] | None, Option("--url", metavar="URL", help=_URL_HELP)] = None,
    state: State = None,
    config: ConfigFile = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help=N_("Print what would be sent, and send nothing."))
    ] = False,
    resend: Annotated[bool, Option("--resend", help=_RESEND_HELP)] = False,
    everything: Annotated[bool, Option("--all", help=_ALL_HELP)] = False,
) -> Exit:
    from crawler.config.file import DEFAULT_FILE, configured_sites, settings_for
    from crawler.config.keys import PushKeys
    from crawler.hashing import url_key
    from crawler.push.run import apply_rules, push
    from crawler.push.wording import preview_lines, result_lines
    from crawler.store.push_queue import Selection

    if dry_run and resend:
        raise UsageError(_("--dry-run changes nothing, so it cannot go with --resend. Give one."))
    if url and everything:
        raise UsageError(_("--url sends one page, so it cannot go with --all. Give one."))
    settings = settings_for(site, config, state)
    is_configured = any(each.key == settings.key for each in configured_sites(config))
    _refuse_a_page(site, settings.key, config, state)
    keys = PushKeys.load(settings.token_file, settings.indexnow_key)
    if not keys and not dry_run:
        raise UsageError(
            _(
                "There is no token to push with. Set SITECOMB_BAIDU_TOKEN, or give this site a "
                "token_file or an indexnow_key in sitecomb.toml."
            )
        )
    if is_configured:
        with settings.location.open_existing() as db:
            apply_rules(db, settings)
    folder = (config or DEFAULT_FILE).absolute().parent if is_configured else None
    urls, errors = _prepare(settings, folder, url, keys, dry_run) if url else ([], [])
    results = []
    if urls or not url:
        selection = Selection(tuple(map(url_key, urls)), everything=everything)
        results = push(settings.location, keys, selection, dry_run=dry_run, resend=resend)
    describe = preview_lines if dry_run else result_lines
    output.result(
        {"dry_run": dry_run, "engines": [result.to_json() for result in results]}
        | ({"error": "\n".join(errors)} if errors else {}),
        (line for result in results for line in describe(result)),
    )
    errors += [result.error for result in results if result.error]
    output.say(*errors)
    return Exit.FAILED if errors else Exit.DONE


def _prepare(
    site: "SiteSettings", folder: Path | None, typed: list[str], keys: "PushKeys", dry_run: bool
) -> tuple[list[str], list[str]]:
    """The URLs that may go, and what went wrong. `folder` is that of the site's settings file."""
    from crawler.schedule.hook import after_publish
    from crawler.schedule.named_pages import NamedPages

    named = NamedPages(site, folder is not None, typed)
    errors: list[str] = []
    if dry_run:
        for url in named.unlisted():
            output.say(_("{url} is not listed yet, and would be checked first.").format(url=url))
            named.urls.remove(url)
    elif summary := named.check(keys):
        if summary.hold:
            from crawler.wording import hold_lines

            output.say(*hold_lines(summary))
        if folder and any(file.changed for file in summary.files):
            errors += filter(None, [after_publish(site, folder)])
    refusals = named.refusals()
    return [url for url in named.urls if url not in refusals], [*errors, *refusals.values()]


def _refuse_a_page(typed: str, key: str, config: Path | None, state: str | None) -> None:
    """Whoever gives a page's address means that page, and not the quota spent on others."""
    from crawler.config.file import settings_for
    from crawler.store import plan as plans
    from crawler.urls.site import origin_of, parse_site, target_of

    address = parse_site(typed).start_urls[0]
    target, root = target_of(address), origin_of(address)
    if target == "/":
        return
    # A site may be a folder, and may have been crawled from any of its pages.
    path = target.partition("?")[0]
    for folder in [path[: end + 1] for end, mark in enumerate(path) if mark == "/"][::-1]:
        holder = settings_for(root + folder, config, state)
        if not holder.location.exists():
            continue
        with holder.location.open_existing() as db:
            plan = plans.load(db)
        starts = [folder]
        if plan:
            starts += map(target_of, (plan.start, *parse_site(plan.options["site"]).start_urls))
        if holder.key == key and target in starts:
            return
        message = _(
            "{page} is a page, not a site. To push just that page:\n"
            "  sitecomb push {site} --url {quoted}\n"
            "To push all that is waiting:\n"
            "  sitecomb push {site}"
        )
        name = shlex.quote(root if folder == "/" else root + folder)
        page = address if "//" in typed else address.partition("//")[2]
        raise UsageError(message.format(page=page, site=name, quoted=shlex.quote(page)))
