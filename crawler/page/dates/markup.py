"""The dates that a page gives to machines, in JSON-LD and meta tags."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from crawler.page.dates.candidates import MARKUP, DateKind
from crawler.page.structured import Node, own_nodes, text_of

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


def marked_dates(
    nodes: list[Node], metas: Mapping[str, str], url: str
) -> Iterator[tuple[DateKind, int, str, str]]:
    """The kind, score, name and value of each."""
    own = own_nodes(nodes, url) if nodes else []
    for key, kind in _JSON_LD:
        for node in own:
            if value := text_of(node.get(key)):
                yield kind, MARKUP + (1 if key in ("dateCreated", "uploadDate") else 3), key, value
    for name, value in metas.items():
        if len(name) <= _LONGEST_NAME and (meaning := _meaning_of(name)):
            yield *meaning, name, value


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
