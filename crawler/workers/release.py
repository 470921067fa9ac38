"""Which sitecomb this is. Workers on another release would read the same page differently."""

from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

LABEL = "release="
"""Begins the line that `scrapy list` adds on a node, which Scrapyd's API passes on."""

_PACKAGE = Path(__file__).parents[1]
_SOURCES = {".py", ".sql", ".js", ".toml"}


@cache
def release() -> str:
    """With a hash of the code, because checkouts of one version number can differ."""
    digest = sha256()
    files = {file.relative_to(_PACKAGE).as_posix(): file for file in _PACKAGE.rglob("*")}
    for name, file in sorted(files.items()):
        if file.suffix in _SOURCES and name != "settings.py":
            digest.update(file.read_text(encoding="utf-8").encode())
    return f"{version('sitecomb')}+{digest.hexdigest()[:8]}"
