"""`sitecomb move [SITE...] --from DIR`"""

from typing import Annotated

from typer import Argument, Option

from crawler.cli import output
from crawler.cli.parameters import ConfigFile
from crawler.config.file import configured_sites
from crawler.config.options import FileOptions
from crawler.errors import Exit, SitecombError, UsageError
from crawler.i18n import N_, _
from crawler.store.location import Location, locate, stored_keys
from crawler.store.move import move
from crawler.urls.site import parse_site

_Names = Annotated[
    list[str] | None,
    Argument(metavar="SITE", help=N_("Only these sites. Default: all that have state there.")),
]
_From = Annotated[
    str | None,
    Option("--from", metavar="DIR", help=N_("The old state folder. Default: the usual one.")),
]
_To = Annotated[
    str | None,
    Option(
        "--to",
        metavar="ADDRESS",
        help=N_("A postgresql:// address. Default: the state in sitecomb.toml or SITECOMB_STATE."),
    ),
]


def command(
    names: _Names = None, source: _From = None, to: _To = None, config: ConfigFile = None
) -> Exit:
    old, new = _place(source, "--from"), _place(to, "--to")
    stored = stored_keys(old)
    keys = [name if name in stored else parse_site(name).key for name in names or stored]
    if not keys:
        raise SitecombError(_("There is no state to move. Name its folder with --from."))
    moves = [(locate(old, key), _target(key, new, config)) for key in dict.fromkeys(keys)]
    if any(origin.server or not target.server for origin, target in moves):
        raise UsageError(
            _("State moves from a folder to PostgreSQL. Give --from DIR and --to postgresql://...")
        )
    moved, problems = {}, {}
    for origin, target in moves:
        try:
            moved[origin.key] = move(origin, target)
        except SitecombError as error:
            problems[origin.key] = error
            output.say(f"{origin.key}: {error}")
        else:
            message = _("{site}: {rows:,} rows moved and verified. {file} is left as a backup.")
            rows, file = moved[origin.key], origin.file
            output.show([message.format(site=origin.key, rows=rows, file=file)])
    output.result({"moved": moved, "problems": {key: str(e) for key, e in problems.items()}})
    return min((error.exit_code for error in problems.values()), default=Exit.DONE)


def _place(typed: str | None, option: str) -> str | None:
    return FileOptions.parse({"state": typed}, lambda _key: option).state


def _target(key: str, given: str | None, config: ConfigFile) -> Location:
    if given:
        return locate(given, key)
    configured = {site.key: site.state for site in configured_sites(config)}
    return locate(configured.get(key) or FileOptions.parse({}).state, key)
