"""A TOML file as people save it. A complaint names the line but never quotes it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from crawler.errors import UsageError
from crawler.i18n import N_, _
from crawler.saved_text import decoded

MAX_BYTES = 4 << 20

_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_QUOTED_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_HINTS = {
    "[“”‘’＂＇]": N_("It has curly quotes. Retype them as straight ones: \" or '."),
    "[＝，：［］【】＃\u3000\xa0]": N_(
        "It has a full-width sign or an unusual space. Retype it with the input method off."
    ),
}


def read_toml(file: Path) -> dict[str, Any]:
    text = _text(file)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, number, *_rest = _POSITION.split(str(error))
        lines = text.rstrip().split("\n")
        line = min(int(number or len(lines)), len(lines))
        message = _("{file}, line {line}: {advice}")
        advice = _advice(lines[line - 1], problem)
        raise UsageError(message.format(file=file, line=line, advice=advice)) from None
    except (RecursionError, ValueError):
        message = _("{file} holds a value that is too long or too deeply nested. Remove it.")
        raise UsageError(message.format(file=file)) from None


def _text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        message = _("There is no {file}. Write one with `sitecomb init SITE`, or use --config.")
        raise UsageError(message.format(file=file)) from None
    except OSError as error:
        message = _("Cannot read {file} ({error}). Check its name and permissions.")
        raise UsageError(message.format(file=file, error=error.strerror)) from None
    if len(data) > MAX_BYTES:
        message = _("{file} is over {limit} MiB, too large for settings. Check its name.")
        raise UsageError(message.format(file=file, limit=MAX_BYTES >> 20))
    if (text := decoded(data)) is None:
        message = _("{file} is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.")
        raise UsageError(message.format(file=file))
    return str(text)


def _advice(line: str, problem: str) -> str:
    bare = _QUOTED_OR_COMMENT.sub("", line)
    for signs, hint in _HINTS.items():
        if re.search(signs, bare):
            return _(hint)
    if "\\" in line:
        return _(
            "A value with backslashes, such as a Windows path, needs single quotes: 'D:\\www'."
        )
    if problem.startswith(("Cannot overwrite", "Cannot declare")):
        return _("This key or table is there twice. Remove one, or begin each site with [[sites]].")
    return _('It is not valid TOML ({problem}). Write key = "text", key = 5 or key = true.').format(
        problem=problem
    )
