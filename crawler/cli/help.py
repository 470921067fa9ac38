"""Help texts, laid out here so that every word of them can be translated."""

import re
from collections.abc import Iterable, Iterator, Mapping
from shutil import get_terminal_size
from typing import TYPE_CHECKING

from crawler.i18n import _

if TYPE_CHECKING:
    from typer.core import TyperCommand

_NARROWEST_TEXT = 30
# Chinese may break after any character, except inside a Latin word or next to its punctuation.
_UNBREAKABLE = re.compile(r" ?[（“]?(?:[!-~]+|\S)[，。、：；？）”]*")


def overview(commands: Mapping[str, str]) -> list[str]:
    return [
        _("Usage: {line}").format(line="sitecomb COMMAND [OPTIONS]"),
        "",
        _("Crawls a site and keeps its sitemaps right. Try `sitecomb crawl example.com`."),
        "",
        _("Commands:"),
        *_table((name, _(purpose)) for name, purpose in commands.items()),
        "",
        _("Options:"),
        *_table([*_shared_options(), ("--version", _("Show the version."))]),
    ]


def manual(command: "TyperCommand", purpose: str) -> list[str]:
    usage, rows = ["sitecomb", str(command.name)], []
    for parameter in command.params:
        if getattr(parameter, "hidden", False):
            continue
        text = getattr(parameter, "help", None)
        label = parameter.metavar or str(parameter.name).upper()
        if parameter.param_type_name == "argument":
            label = label.removesuffix("...") + "..." * (parameter.nargs == -1)
            usage.append(label if parameter.required else f"[{label}]")
        elif getattr(parameter, "is_flag", False):
            label = parameter.opts[0]
        else:
            label = f"{parameter.opts[0]} {label}"
        sentences = [_(text)] if text else []
        if parameter.multiple:
            sentences.append(_("May be repeated."))
        if isinstance(default := getattr(parameter, "show_default", None), str):
            sentences.append(_("Default: {value}.").format(value=default))
        rows.append((label, " ".join(sentences).replace("。 ", "。")))
    return [
        _("Usage: {line}").format(line=" ".join([*usage, "[OPTIONS]"])),
        "",
        _(purpose),
        "",
        *_table([*rows, *_shared_options()]),
    ]


def _shared_options() -> list[tuple[str, str]]:
    return [
        ("--json", _("Print the result as one JSON object.")),
        ("--verbose", _("Log each request and decision on standard error.")),
        ("--lang en|zh", _("Language of messages. Default: the locale's.")),
        ("--help", _("Show help, for a command too.")),
    ]


def _table(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    rows = list(pairs)
    left = max(len(label) for label, _text in rows)
    room = max(get_terminal_size().columns - left - 5, _NARROWEST_TEXT)
    for label, text in rows:
        for number, line in enumerate(_wrap(text, room)):
            yield f"  {'' if number else label:{left}}  {line}".rstrip()


def _wrap(text: str, room: int) -> Iterator[str]:
    line = ""
    for piece in _UNBREAKABLE.findall(text):
        # A Chinese character takes two columns.
        if line and sum(1 if each.isascii() else 2 for each in line + piece) > room:
            yield line
            line = ""
        line = (line + piece).lstrip()
    yield line
