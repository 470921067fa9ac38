"""The rules for one file as a whole: its format, encoding and size."""

import re

from crawler.exporters.profiles import NAMESPACES, Profile
from crawler.lists.document import ListDocument
from crawler.lists.markup import (
    DECLARATION,
    Element,
    MarkupError,
    line_of,
    local_name,
    read_batches,
)
from crawler.lists.sitemap import items_in
from crawler.validate.addresses import Addresses
from crawler.validate.entries import EntryChecks
from crawler.validate.result import FileResult

_KINDS = {"urlset": "urlset", "sitemapindex": "index"}
_ENCODING_NAMES = {"gb18030": "GBK", "utf_16": "UTF-16"}
_SOUND_DECLARATION = re.compile(
    r"""\ufeff?<\?xml \s+ version \s*=\s* (["'])1\.\d\1
        (?:\s+ encoding \s*=\s* (["'])(?P<encoding>[\w.-]+)\2)?
        (?:\s+ standalone \s*=\s* (["'])(?:yes|no)\4)? \s* \?>""",
    re.VERBOSE,
)


def check_file(
    document: ListDocument, result: FileResult, profile: Profile, addresses: Addresses
) -> list[tuple[str, int]]:
    """Fill `result` in, and return the parts of an index."""
    result.size = document.size
    if document.size >= profile.max_bytes:
        result.add("too_large", None, document.size, limit=profile.max_bytes)
    if document.gzipped and not profile.takes_gzip:
        result.add("gzip")
    is_lenient = profile.has_own_txt_rules and not document.is_markup
    encoding = _ENCODING_NAMES.get(document.encoding)
    if encoding and not (is_lenient and encoding == "GBK"):
        result.add("encoding", None, encoding)
    parts = []
    if document.is_markup:
        parts = _check_xml(document, result, profile, addresses)
    else:
        _check_text(document, result, addresses, None if is_lenient else "long_line")
    if result.entries > profile.max_urls:
        result.add("too_many_urls", None, result.entries, limit=profile.max_urls)
    # Google expects a news sitemap to be empty on a quiet day.
    is_news = profile.takes_extensions and NAMESPACES["news"] in document.head
    if result.kind and not (result.entries or result.counts["malformed"] or is_news):
        result.add("empty")
    return parts


def _check_text(
    document: ListDocument, result: FileResult, addresses: Addresses, too_long: str | None
) -> None:
    result.kind = "txt"
    if document.head.startswith("\ufeff"):
        result.add("bom", 1)
        document.text.read(1)
    for number, line in enumerate(document.text, 1):
        loc = line.strip()
        if not loc or loc != line.removesuffix("\n"):
            result.add("blank", number)
        if "\ufffd" in loc:
            result.add("damaged_text", number)
        if loc:
            result.entries += 1
            if not addresses.is_plain(loc):
                addresses.check(loc, number, too_long)


def _check_xml(
    document: ListDocument, result: FileResult, profile: Profile, addresses: Addresses
) -> list[tuple[str, int]]:
    checker = None
    try:
        for root, entries in read_batches(
            document, lambda slip, line: result.add(slip.value, line)
        ):
            if result.kind is None:
                _check_declaration(document.head, result)
                checker = _check_root(root, result, profile, addresses)
            if checker:
                checker.check(entries)
                continue
            for item in items_in(root, entries):
                result.entries += 1
                addresses.check(item.loc, item.line)
    except MarkupError as error:
        result.add("malformed" if result.kind else "unreadable", error.line, error)
    if checker is None:
        return []
    checker.extensions.check_return_links(addresses.seen)
    return checker.parts


def _check_declaration(head: str, result: FileResult) -> None:
    if sound := _SOUND_DECLARATION.match(head):
        declared = sound["encoding"] or "utf-8"
        if declared.lower() != "utf-8" and not result.counts["encoding"]:
            result.add("encoding", 1, declared)
    elif found := DECLARATION.search(head):
        result.add("bad_declaration", head.count("\n", 0, found.start()) + 1)
    else:
        result.add("declaration", 1)


def _check_root(
    root: Element, result: FileResult, profile: Profile, addresses: Addresses
) -> EntryChecks | None:
    """The checker for this root's entries; None for a feed."""
    name, line = local_name(root), line_of(root)
    result.kind = _KINDS.get(name, "feed")
    if result.kind == "feed":
        if not profile.takes_feeds:
            result.add("feed", line)
        return None
    if result.kind == "index" and not profile.takes_index:
        result.add("index", line)
    if root.tag != f"{{{NAMESPACES['sitemap']}}}{name}":
        result.add("namespace", line, name, expected=NAMESPACES["sitemap"])
    checker = EntryChecks(root, result, profile, addresses)
    checker.check_no_text(root.text, root)
    return checker
