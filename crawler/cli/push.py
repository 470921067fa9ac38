"""`sitecomb push SITE`"""

from typing import Annotated

from typer import Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile, SiteName, State
from crawler.errors import Exit, UsageError
from crawler.i18n import N_, _


def command(
    site: SiteName,
    state: State = None,
    config: ConfigFile = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help=N_("Print what would be sent, and send nothing."))
    ] = False,
    resend: Annotated[
        bool, Option("--resend", help=N_("Also send URLs that were rejected or got no answer."))
    ] = False,
) -> Exit:
    from crawler.config.file import settings_for
    from crawler.config.keys import PushKeys
    from crawler.push.run import push
    from crawler.push.wording import preview_lines, result_lines

    if dry_run and resend:
        raise UsageError(_("--dry-run changes nothing, so it cannot go with --resend. Give one."))
    settings = settings_for(site, config, state)
    keys = PushKeys.load(settings.token_file, settings.indexnow_key)
    if not keys and not dry_run:
        raise UsageError(
            _(
                "There is no token to push with. Set SITECOMB_BAIDU_TOKEN, or give this site a "
                "token_file or an indexnow_key in sitecomb.toml."
            )
        )
    results = push(settings.location, keys, dry_run=dry_run, resend=resend)
    describe = preview_lines if dry_run else result_lines
    output.result(
        {"dry_run": dry_run, "engines": [result.to_json() for result in results]},
        (line for result in results for line in describe(result)),
    )
    errors = [result.error for result in results if result.error]
    output.say(*errors)
    return Exit.FAILED if errors else Exit.DONE
