"""Baidu's token and the IndexNow key."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from crawler.errors import UsageError
from crawler.i18n import _

INDEXNOW_KEY = re.compile(r"[A-Za-z0-9-]{8,128}")

# Alone, or in the address that Baidu's console offers for copying.
_TOKEN = re.compile(r"""(?:.*token\s*=)?[\s"'“‘]*([\w.~-]+)(?:&\S*)?[\s"'”’]*""", re.I | re.A)
_LARGEST_FILE = 4096


@dataclass(frozen=True)
class PushKeys:
    baidu_token: str | None = field(default=None, repr=False)
    indexnow_key: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return bool(self.baidu_token or self.indexnow_key)

    @classmethod
    def load(cls, token_file: Path | None = None, indexnow_key: str | None = None) -> Self:
        """A site's own settings outrank the environment, which all sites share."""
        token = None
        if token_file:
            token = _token_in(_read(token_file), str(token_file))
        elif text := os.environ.get("SITECOMB_BAIDU_TOKEN", "").strip():
            token = _token_in(text, "SITECOMB_BAIDU_TOKEN")
        key = indexnow_key or os.environ.get("SITECOMB_INDEXNOW_KEY", "").strip()
        if key and not INDEXNOW_KEY.fullmatch(key):
            raise UsageError(_("The IndexNow key must be 8 to 128 letters, digits and dashes."))
        return cls(token, key or None)

    def key_file(self) -> dict[str, bytes]:
        """The file that proves the IndexNow key, by name, to publish beside the sitemaps."""
        key = self.indexnow_key
        return {f"{key}.txt": key.encode()} if key else {}


def _read(file: Path) -> str:
    from crawler.saved_text import decoded

    try:
        with file.expanduser().open("rb") as stream:
            data = stream.read(_LARGEST_FILE)
    except OSError as error:
        message = _("Cannot read the token file {file} ({error}). Check token_file.")
        raise UsageError(message.format(file=file, error=error.strerror)) from None
    return decoded(data) or ""


def _token_in(text: str, source: str) -> str:
    lines = (line.replace("\ufeff", "").replace("\u200b", "").strip() for line in text.splitlines())
    match = _TOKEN.fullmatch("\n".join(line for line in lines if line and line[0] != "#"))
    if not match:
        message = _("{source} must hold Baidu's token and nothing else. Copy it there again.")
        raise UsageError(message.format(source=source))
    return match[1]
