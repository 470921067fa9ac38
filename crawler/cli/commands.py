"""The table of commands, and the options that every command takes."""

import sys
from collections.abc import Sequence
from itertools import takewhile

from crawler.cli import output
from crawler.errors import Exit, UsageError
from crawler.i18n import CATALOGUES, N_, _, language_of, set_language

COMMANDS = {
    "crawl": N_("Crawl a site and publish its sitemaps."),
    "push": N_("Send new URLs to Baidu, and to IndexNow where a key is set."),
    "init": N_("Write a sitecomb.toml for a site."),
    "run": N_("Crawl, publish and push each site of sitecomb.toml once."),
    "schedule": N_("Keep running the sites of sitecomb.toml on their schedules."),
    "status": N_("Show each site's last result and next run."),
    "why": N_("Say whether a URL is listed, and why not."),
    "report": N_("Write the last run's report as HTML or CSV."),
    "logs": N_("Read access logs, and say what the engines' spiders fetched."),
    "build": N_("Write sitemaps from a list of URLs, with no request."),
    "validate": N_("Check any sitemap against an engine's rules."),
    "move": N_("Move the state of sites from a folder to PostgreSQL."),
}
JOB = "job"
"""The unlisted command that `run` and `schedule` start for each site."""

_language: str | None = None
_is_verbose = False


def dispatch(arguments: Sequence[str]) -> Exit:
    words = _apply_shared_options(arguments)
    name, *rest = words or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in COMMANDS or name == JOB:
        from crawler.cli.invoke import invoke

        return invoke(name, COMMANDS.get(name, COMMANDS["run"]), rest)
    if name == "--version":
        from importlib.metadata import version

        number = version("sitecomb")
        output.result({"version": number}, [f"sitecomb {number}"])
    elif name in ("--help", "-h", "help"):
        from crawler.cli.help import overview

        output.result({"commands": list(COMMANDS)}, overview(COMMANDS))
    else:
        raise UsageError(_unknown(name))
    return Exit.DONE


def inherited_options() -> list[str]:
    """The words that make a child process speak and log as this one does."""
    return (["--lang", _language] if _language else []) + ["--verbose"] * _is_verbose


def _apply_shared_options(arguments: Sequence[str]) -> list[str]:
    """Act on `--json`, `--verbose` and `--lang`, wherever they stand. Return the other words."""
    global _language, _is_verbose
    _language = None
    head = list(takewhile("--".__ne__, arguments))
    output.set_up(as_json="--json" in head)
    if _is_verbose := "--verbose" in head:
        from crawler import debug_log

        debug_log.write_to(sys.stderr)
    rest = []
    words = (word for word in head if word not in ("--json", "--verbose"))
    for word in words:
        name, equals, value = word.partition("=")
        if name != "--lang":
            rest.append(word)
            continue
        language = language_of(value if equals else next(words, ""))
        if language not in CATALOGUES:
            raise UsageError(_("--lang takes en or zh."))
        _language = language
    set_language(_language)
    return [*rest, *arguments[len(head) :]]


def _unknown(word: str) -> str:
    from crawler.config.spelling import nearest

    word = word.partition("=")[0]
    if meant := nearest(word, [*COMMANDS, "--help", "--version"]):
        return _("There is no command {name}; did you mean {nearest}?").format(
            name=word, nearest=meant
        )
    return _(
        "Begin with a command, as in `sitecomb crawl example.com`; `sitecomb --help` lists them."
    )
