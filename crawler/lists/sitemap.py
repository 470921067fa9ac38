"""The addresses in a sitemap or a feed, as sites really serve them."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.lists.document import ListDocument, open_document
from crawler.lists.markup import Element, line_of, local_name, read_batches

_FULL_URL = re.compile(r"https?://", re.IGNORECASE)
_DATES = ("lastmod", "updated", "pubdate", "published", "date")
"""Best first."""


class SitemapItem(NamedTuple):
    loc: str
    """As written, less the space around it."""
    lastmod: str | None
    is_sitemap: bool
    line: int


class FeedItem(SitemapItem):
    """An entry of RSS or Atom, whose date is usually that of publication."""

    __slots__ = ()


def read_sitemap(data: bytes) -> Iterator[SitemapItem]:
    """Read a urlset, an index, RSS, Atom or a text sitemap, gzipped or not.

    Raises SitecombError if `data` is none of these, is past a limit, or breaks off. The items
    before the break have been yielded by then.
    """
    with open_document(io.BytesIO(data)) as document:
        items = read_xml(document) if document.is_markup else _read_text(document)
        yield from (item for item in items if item.loc and "\ufffd" not in item.loc)


def read_xml(document: ListDocument) -> Iterator[SitemapItem]:
    for root, entries in read_batches(document):
        yield from items_in(root, entries)


def items_in(root: Element, entries: list[Element]) -> Iterator[SitemapItem]:
    """Every entry of a batch, with an empty `loc` where it has none."""
    in_index = local_name(root) == "sitemapindex"
    for entry in entries:
        name = local_name(entry).lower()
        if name in ("url", "sitemap"):
            yield from _sitemap_items(entry, in_index or name == "sitemap")
        elif name in ("item", "entry"):
            yield _feed_item(entry)
        elif name == "loc":
            yield SitemapItem(_text(entry), None, in_index, line_of(entry))


def _sitemap_items(entry: Element, is_sitemap: bool) -> list[SitemapItem]:
    locs = []
    lastmod = None
    for child in entry:
        name = child.tag.rpartition("}")[2].lower()
        if name == "lastmod":
            lastmod = _text(child) or None
        elif name == "loc" and child.prefix in (None, entry.prefix):
            locs.append(child)
    # Some generators put the address straight into the entry.
    return [SitemapItem(_text(loc), lastmod, is_sitemap, line_of(loc)) for loc in locs or [entry]]


def _feed_item(entry: Element) -> SitemapItem:
    pages = [
        link.get("href") or _text(link)
        for link in entry.iterfind("{*}link")
        if link.get("rel", "alternate") == "alternate"
    ]
    pages += [
        _text(guid)
        for guid in entry.iterfind("guid")
        if guid.get("isPermaLink") != "false" and _FULL_URL.match(_text(guid))
    ]
    fields = {local_name(child).lower(): _text(child) for child in entry}
    lastmod = next(filter(None, map(fields.get, _DATES)), None)
    loc = next(filter(None, pages), "").strip()
    return FeedItem(loc, lastmod, is_sitemap=False, line=line_of(entry))


def _text(element: Element) -> str:
    """Nothing if markup interrupts it: the part before the markup would be another address."""
    return "" if len(element) and local_name(element) == "loc" else (element.text or "").strip()


def _read_text(document: ListDocument) -> Iterator[SitemapItem]:
    found = False
    for number, line in enumerate(document.text, 1):
        loc = line.lstrip("\ufeff").strip()
        if _FULL_URL.match(loc):
            found = True
            yield SitemapItem(loc, None, False, number)
    if not found:
        raise SitecombError(_("This is no sitemap: it holds neither XML nor a URL on a line."))
