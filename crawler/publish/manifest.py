"""What sitecomb has written to one output folder. It lives in the site's state folder."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from crawler.disk import replacing, writing_state
from crawler.errors import SitecombError
from crawler.i18n import _

_VERSION = 1
_FOLDER = "published"


@dataclass
class Manifest:
    """Names are relative to the output folder, and digests are sha256."""

    path: Path
    written: dict[str, list[str]] = field(default_factory=dict)
    """A file is ours while it has one of these digests. During a swap a name has two."""
    reported: dict[str, str] = field(default_factory=dict)
    """Every name that a finished run has published, with its digest, or "" once withdrawn."""
    keys: list[str] = field(default_factory=list)
    """Key files, which stay until there is another."""
    saved: list[str] = field(default_factory=list)
    """Copies of other people's files that no finished run has reported yet."""

    @classmethod
    def of(cls, state_folder: Path, output: Path, command: str) -> Self:
        """Each command has its own, so that `build` never takes a crawl's files for stale."""
        folder = hashlib.sha256(os.fsencode(os.path.realpath(output))).hexdigest()[:16]
        return cls.read(state_folder / _FOLDER / f"{command}-{folder}.json")

    @classmethod
    def read(cls, path: Path) -> Self:
        with writing_state(path.parent):
            if not path.exists():
                return cls(path)
            text = path.read_bytes()
        try:
            data = json.loads(text)
            if data.pop("version") == _VERSION:
                return cls(path, **data)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            message = _("The list of published files, {path}, is damaged. Delete it and run again.")
            raise SitecombError(message.format(path=path)) from error
        message = _("A newer sitecomb wrote {path}. Upgrade sitecomb.")
        raise SitecombError(message.format(path=path))

    def write(self) -> None:
        data = {name: value for name, value in vars(self).items() if name != "path"}
        with writing_state(self.path.parent), replacing(self.path) as file:
            file.write(json.dumps({"version": _VERSION, **data}, indent=1).encode())

    def owns(self, name: str, digest: str | None) -> bool:
        return digest in self.written.get(name, ())
