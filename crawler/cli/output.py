"""All that a command prints. Lines are plain text: never wrapped, with no markup or escape code."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import TextIO

from crawler.errors import Exit
from crawler.printable import printable

_READER_GONE = (errno.EPIPE, errno.EINVAL)  # The second is Windows's.

_as_json = False
_answered = False


def set_up(as_json: bool) -> None:
    global _as_json, _answered
    _as_json, _answered = as_json, False
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output is in the system's code page, and a Western one has no Chinese.
            is_western = sys.platform == "win32" and not "录".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding="utf-8" if is_western else None, errors="backslashreplace")


def say(*lines: str) -> None:
    """Messages and progress, on standard error."""
    _write(sys.stderr, lines)


def show(lines: Iterable[str]) -> None:
    """The result as text, or a part of it. With `--json` it moves to standard error."""
    _write(sys.stderr if _as_json else sys.stdout, lines)


def result(data: Mapping[str, object], lines: Iterable[str] = ()) -> None:
    """A command's result, once: `lines` for people and, with `--json`, `data` for programs."""
    global _answered
    show(lines)
    if _as_json and not _answered:
        _answered = True
        _write(sys.stdout, [json.dumps(data)])


def failure(message: str, code: Exit) -> Exit:
    say(*message.split("\n"))
    result({"error": message, "exit_code": code})
    return code


def _write(stream: TextIO | None, lines: Iterable[str]) -> None:
    if stream is None:
        return
    try:
        stream.writelines(f"{printable(line)}\n" for line in lines)
        stream.flush()
    except OSError as error:
        if error.errno not in _READER_GONE:
            raise
        # The reader has left, as `head` does. The work and its exit code still count.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
