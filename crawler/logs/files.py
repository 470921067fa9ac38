"""Reading the new part of one log file, in flat memory.

A bookmark only saves time. Where it does not fit the file, the file is read from its start, and
the visits that were already counted are known by their ids.
"""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import Any, Self

from crawler.hashing import hash64
from crawler.i18n import _
from crawler.logs.formats import Context, Hit, LogParser

_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 16  # Servers refuse a request line or a header of over 8 KB.
_TOO_LONG = b"?"
_PATIENCE = 10_000  # Lines in which an access log shows at least one line of its kind.
_MOST_EXPANSION, _ALWAYS_UNPACKED = 500, 1 << 26  # Real logs shrink 10 to 50 times.
_CHECKED = 256
_LONE_CR = re.compile(rb"\r(?=.)")
_FIRST_RECORD = re.compile(rb"^[^#\s].*\n", re.MULTILINE)
_BEGINS_LIKE_A_LOG = re.compile(rb"#|\d[\d.]*$|(?:\S+ )?[\da-f]*[.:][\da-f.:]*(?: |$)|\S+:\d+ ")


class _RefusedLogError(Exception):
    """Its message has a {file} field."""


@dataclass
class Bookmark:
    offset: int = 0
    """Where the last whole line ends, in unpacked bytes."""
    checked: int = 0
    digest: int = hash64(b"")
    """Of the `checked` bytes before `offset`."""
    file_digest: int = 0
    """Of the file as it lay on disk, so that an unchanged one need not be unpacked."""
    context: Context = field(default_factory=Context)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "context": Context(**data["context"])})


class LogFile:
    def __init__(self, path: Path, find_bookmark: Callable[[int], Bookmark | None]) -> None:
        self.path = path
        self.key: int | None = None
        """A hash of its first record. None until it has one."""
        self.bookmark = Bookmark()
        self.parser = LogParser(self.bookmark.context)
        self.error: str | None = None
        self._find_bookmark = find_bookmark
        self._unfinished = b""

    def hits(self) -> Iterator[list[Hit]]:
        """Where the file cannot be read they end, perhaps after some, and `error` says why."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise _RefusedLogError(_("{file} is not a file. Name the access log itself."))
            with self.path.open("rb") as raw:
                yield from self._read(raw)
        except _RefusedLogError as error:
            self.error = error.args[0].format(file=self.path)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            message = _("{file} is a damaged or unfinished gzip file. Only its start was read.")
            self.error = message.format(file=self.path)
        except OSError as error:
            message = _("Cannot read the log {file} ({error}). Check its name and permissions.")
            self.error = message.format(file=self.path, error=error.strerror)

    def _read(self, raw: BufferedReader) -> Iterator[list[Hit]]:
        size = raw.seek(0, os.SEEK_END)
        raw.seek(max(0, size - _CHECKED))
        file_digest = hash64(b"%d %s" % (size, raw.read(_CHECKED)))
        raw.seek(0)
        is_packed = raw.peek(2).startswith(b"\x1f\x8b")
        stream: BufferedIOBase = gzip.GzipFile(fileobj=raw) if is_packed else raw
        with stream:
            limit = max(_ALWAYS_UNPACKED, size * _MOST_EXPANSION)
            records = filter(None, map(_FIRST_RECORD.search, self._blocks(stream, limit)))
            first = next(records, None)
            self.key = first and hash64(first[0])
            known = None if self.key is None else self._find_bookmark(self.key)
            if known and known.file_digest == file_digest:
                self.bookmark = known
                return
            if known and known.offset and _fits(known, stream):
                self.bookmark = known
            is_resumed = self.bookmark is known
            self.parser = parser = LogParser(deepcopy(self.bookmark.context))
            for block in self._blocks(stream, limit, self.bookmark):
                yield parser.parse(block)
                is_a_log = is_resumed or parser.good_lines or parser.lacks_agent
                if not is_a_log and parser.bad_lines > _PATIENCE:
                    break
            self.bookmark.context = deepcopy(parser.context)
            self.bookmark.file_digest = file_digest
        if self._unfinished:
            yield parser.parse_unfinished(self._unfinished)
        if not parser.good_lines:
            self._explain_no_lines(is_resumed)

    def _blocks(
        self, stream: BufferedIOBase, limit: int, bookmark: Bookmark | None = None
    ) -> Iterator[bytes]:
        """Whole lines from `bookmark` on, which moves with them."""
        bookmark = bookmark or Bookmark()
        position = stream.seek(bookmark.offset)
        rest, decoder = b"", None
        while chunk := stream.read1(_BLOCK):
            if not position and chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                decoder = codecs.getincrementaldecoder("utf-16")("replace")
            position += len(chunk)
            if position > limit:
                raise _RefusedLogError(
                    _("{file} unpacks to far more than any log, so it was left.")
                )
            if decoder:  # As PowerShell saves a copy. No server goes on writing to it.
                chunk = decoder.decode(chunk).encode()
            elif end := chunk.rfind(b"\n") + 1:
                checked = chunk[max(0, end - _CHECKED) : end]
                bookmark.offset = position - len(chunk) + end
                bookmark.checked, bookmark.digest = len(checked), hash64(checked)
            # A server that writes on after a truncation leaves a hole, which reads as NULs.
            if b"\0" in chunk:
                chunk = chunk.replace(b"\0", b"")
            if b"\n" not in chunk:
                chunk = _LONE_CR.sub(b"\n", chunk)
            if end := chunk.rfind(b"\n") + 1:
                yield (rest + chunk[:end]).removeprefix(codecs.BOM_UTF8)
                rest = b""
            rest += chunk[end:]
            if len(rest) > _LONGEST_LINE:
                rest = _TOO_LONG
        self._unfinished = rest

    def _explain_no_lines(self, is_resumed: bool) -> None:
        if self.parser.lacks_agent:
            raise _RefusedLogError(
                _(
                    "{file} does not record the user agent, so no spider can be told in it. Use "
                    "the combined format in nginx or Apache, or add cs(User-Agent) in IIS."
                )
            )
        is_other_text = self._unfinished.strip() and not _BEGINS_LIKE_A_LOG.match(self._unfinished)
        if not is_resumed and (self.parser.bad_lines or is_other_text):
            raise _RefusedLogError(
                _(
                    "{file} is in no known log format. Give access logs in the combined format "
                    "of nginx or Apache, or IIS's W3C format, plain or gzipped."
                )
            )


def _fits(bookmark: Bookmark, stream: BufferedIOBase) -> bool:
    stream.seek(bookmark.offset - bookmark.checked)
    return hash64(stream.read(bookmark.checked)) == bookmark.digest
