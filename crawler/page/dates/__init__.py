"""The dates that one page gives for itself."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turbohtml import Document, Text

from crawler.page.structured import Node, read_stated


class PageDates(NamedTuple):
    modified: int | None = None
    published: int | None = None
    """The best choice for a page taken alone, in Unix seconds."""
    candidates: str | None = None
    """What the choice was made from, packed for `answers.dates`."""


def read_dates(
    document: Document,
    *,
    url: str,
    title: str,
    texts: Sequence[Text],
    strings: Sequence[str],
    metas: Mapping[str, str],
    nodes: list[Node],
    now: float,
    selector: str | None = None,
) -> PageDates:
    """`texts` are the body's text nodes that a reader sees, and `strings` their data."""
    stated = read_stated(nodes, metas, url, now)
    return PageDates(stated.modified, stated.published)
