"""Applies `clutter.toml`: links that act, private links, profiles, and what a CMS adds."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from crawler.reasons import Reason, Verdict
from crawler.urls.params import without_params

_Test = Callable[[str], object]

_GENERIC = "generic"
_SUBJECTS = re.compile(
    r"/(?:docs?|documentation|wiki|tags?|topics?|category|help|reference|guides?|manual"
    r"|tutorials?|glossary|dict|dictionary|words?)/"
)
_ARTICLE = re.compile(
    r"/(?:blog|posts?|articles?|archives?|news|stories|(?:19|20)\d\d(?:/\d\d){1,2})"
    r"/[\w-]+(?:\.html?|/)?$"
)
# Most rows never come near an address of a given site, and so are never compiled.
_regex = cache(re.compile)


class _Row(NamedTuple):
    """The file explains the fields."""

    software: str
    reason: str
    path: str = ""
    param: str = ""
    also: str = ""
    unless: str = ""
    word: bool = False


@cache
def _table() -> dict[str, dict[str, list[dict[str, Any]]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _entries(kind: str, with_software: bool) -> list[tuple[str, dict[str, Any]]]:
    return [
        ("" if name == _GENERIC else name, entry)
        for name, section in _table().items()
        if with_software or name == _GENERIC
        for entry in section.get(kind, ())
    ]


def _either(patterns: Iterable[str], prefix: str = "") -> re.Pattern[str]:
    return re.compile(f"{prefix}(?:{'|'.join(dict.fromkeys(patterns)) or '(?!)'})")


class ClutterTable:
    """Finds the row for an address. Most match none, and cost one search of path and query."""

    def __init__(self, kind: str, with_software: bool, folder: str) -> None:
        self._folder = folder.lower()
        rows = [_Row(name, **entry) for name, entry in _entries(kind, with_software)]
        self._rows = rows
        self._any_path = _either((row.path for row in rows if row.path), "/")
        self._any_param = _either(row.param for row in rows if not row.path)
        self._rows_for = lru_cache(maxsize=256)(self._match_path)

    def verdict(self, target: str) -> Verdict | None:
        path, _, query = target.lower().partition("?")
        params = query.split("&") if query else []
        has_param = bool(query) and any(map(self._any_param.fullmatch, params))
        if not (has_param or self._any_path.search(path)):
            return None
        for row, evidence in self._rows_for(path, has_param):
            if row.param:
                param = next(filter(_regex(row.param).fullmatch, params), None)
                if param is None:
                    continue
                evidence += "?" + (param.partition("=")[0] if row.reason == "private" else param)
            if (not row.also or _regex(row.also).search(target)) and not (
                row.unless and _regex(row.unless).search(target)
            ):
                return Verdict(Reason(row.reason), f"{row.software} {evidence}".lstrip())
        return None

    def _match_path(self, path: str, has_param: bool) -> list[tuple[_Row, str]]:
        """The rows that the path leaves possible, each with the part of it that matched."""
        rows = []
        for row in self._rows:
            if not row.path:
                rows += [(row, "")] * has_param
            elif (found := _regex(f"/(?:{row.path})").search(path)) and not (
                row.word and self._is_subject(row, path, found.start())
            ):
                rows.append((row, found[0]))
        return rows

    def _is_subject(self, row: _Row, path: str, start: int) -> bool:
        # A site that lives in /blog/ has its real logout there.
        within = len(self._folder) - 1 if path.startswith(self._folder) else 0
        is_slug = row.reason == "action" and _ARTICLE.search(path, within)
        return bool(is_slug or _SUBJECTS.search(path, 0, start + 1))


class Folds:
    """Duplicates whose page is known from the address, and are read as that page's address."""

    def __init__(self, with_software: bool) -> None:
        self._folds = [(f["where"], f["drop"]) for _, f in _entries("folds", with_software)]
        self._rewrites = [(r["old"], r["new"]) for _, r in _entries("rewrites", with_software)]
        self.may_apply = _either(where for where, _ in self._folds + self._rewrites).search

    def apply(self, target: str) -> str:
        if not self.may_apply(target):
            return target
        rewrites, folds = self._compiled
        for old, new in rewrites:
            if old.search(target):
                target = old.sub(new, target)
        for where, is_dropped, may_drop in folds:
            if where(target):
                return without_params(target, is_dropped) if may_drop(target) else target
        return target

    @cached_property
    def _compiled(self) -> tuple[list[tuple[re.Pattern[str], str]], list[tuple[_Test, ...]]]:
        folds: list[tuple[_Test, ...]] = [
            (
                re.compile(where).search,
                re.compile(drop, re.IGNORECASE).fullmatch,
                re.compile(f"[?&](?i:{drop})").search,
            )
            for where, drop in self._folds
        ]
        return [(re.compile(old), new) for old, new in self._rewrites], folds
