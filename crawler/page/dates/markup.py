"""The dates that a page gives to machines, in JSON-LD, meta tags and its scripts' data."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from turbohtml import Element

from crawler.page.dates.candidates import MARKUP, DateKind
from crawler.page.structured import Node, text_of

_JSON_LD = (
    ("dateModified", DateKind.MODIFIED),
    ("upDate", DateKind.MODIFIED),
    ("lrDate", DateKind.MODIFIED),  # Baidu's time of the last reply.
    ("datePublished", DateKind.PUBLISHED),
    ("pubDate", DateKind.PUBLISHED),
    ("uploadDate", DateKind.PUBLISHED),
    ("dateCreated", DateKind.PUBLISHED),
)
_PREFIX = r"(?:[\w ]+[:.] ?|parsely-|sailthru-)*(?:article|content|page|original|first|last)?[-_]?"
_SUFFIX = r"[-_]?(?:date|time|datetime|at|on)"
_MODIFIED_META = re.compile(
    rf"{_PREFIX}(?:(?:date[-_]?)?(?:modified|updated?|revised)(?:{_SUFFIX})?"
    rf"|(?:mod|modify|modification|revision|lr){_SUFFIX})"
)
_PUBLISHED_META = re.compile(
    rf"{_PREFIX}(?:(?:date[-_]?)?(?:published|issued)(?:{_SUFFIX})?"
    rf"|(?:pub|publish|publishing|publication|posted|post|citation_publication){_SUFFIX})"
)
_CREATED_META = re.compile(
    rf"{_PREFIX}(?:(?:citation_)?date|time|(?:date[-_]?)?(?:created?|creation)(?:{_SUFFIX})?)"
)
_MICRODATA = ("datepublished", "datemodified", "datecreated")
"""Comments and teasers have these too, so they are read where they stand in the page."""
_LONGEST_NAME = 40
_IN_SCRIPT = re.compile(
    r"""ub(?:lished(?:_?(?:[dD]ate|[aA]t|[tT]ime))?|(?:lish|lication)?_?(?:[dD]ate|[tT]ime))"""
    r"""\\?["']?\s?[:=]\s?\\?["']([0-9]{4}-[0-9]{2}-[0-9]{2}[^"'\\]{0,24})"""
)
"""Such as `"publishedAt": "..."`. It starts after the p, whose case varies, to search quickly."""


def marked_dates(
    nodes: list[Node], metas: Mapping[str, str]
) -> Iterator[tuple[DateKind, int, str, str]]:
    """The kind, score, name and value of each."""
    for key, kind in _JSON_LD:
        for node in nodes:
            if value := text_of(node.get(key)):
                yield kind, MARKUP + (1 if key in ("dateCreated", "uploadDate") else 3), key, value
    for name, value in metas.items():
        if len(name) <= _LONGEST_NAME and (meaning := _meaning_of(name)):
            yield *meaning, name, value


def scripted_date(scripts: Iterable[Element]) -> str | None:
    """The time of publication in the data of a page that a script draws, if there is just one."""
    values: dict[str, str] = {}
    for script in scripts:
        if "ld+json" in (script.attr("type") or ""):
            continue
        for match in _IN_SCRIPT.finditer(script.text):
            values.setdefault(match[1][:10], match[1])
            if len(values) > 1:
                return None
    return next(iter(values.values()), None)


@lru_cache(maxsize=1024)
def _meaning_of(name: str) -> tuple[DateKind, int] | None:
    if name in _MICRODATA:
        return None
    score = MARKUP + (2 if name.startswith("article:") else 1)
    if _MODIFIED_META.fullmatch(name):
        return DateKind.MODIFIED, score
    if _PUBLISHED_META.fullmatch(name):
        return DateKind.PUBLISHED, score
    return (DateKind.PUBLISHED, MARKUP) if _CREATED_META.fullmatch(name) else None
