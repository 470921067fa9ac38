"""Streaming XML for sitemaps and feeds.

The slips that sites commonly make are mended before the parser sees them, line for line.
libxml2's own recovery is never used, because it drops a raw `&` and what follows it.
"""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple, cast

from lxml import etree

from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.lists.document import ListDocument

Element = etree._Element

MAX_DEPTH = 256
"""libxml2's limit, while `huge_tree` is off."""
MAX_ENTRY = 4 << 20
"""Bytes in one entry, which is held in memory whole."""

DECLARATION = re.compile(r"<\?xml\s[^<>]*>")

_BLOCK = 1 << 16
_ROOTS = ("{*}urlset", "{*}sitemapindex", "{*}feed", "{*}rss", "{*}RDF")
_HTML = re.compile(r"<(?:!doctype\s+html|html|head|body|script|meta|br|div|h1)\b", re.IGNORECASE)
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]{1,8}|#x[0-9a-fA-F]{1,8});)")
_VERBATIM_OR_AMPERSAND = re.compile(
    rf"(<!\[CDATA\[).*?(\]\]>|\Z)|(<!--).*?(-->|\Z)|{_AMPERSAND.pattern}", re.DOTALL
)
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_UNDECODED = re.compile("\ufffd")
_CONTROL = re.compile(f"[{_CONTROLS.decode()}]")


class Slip(StrEnum):
    AMPERSAND = "ampersand"
    CONTROL = "control_character"
    BYTES = "damaged_text"
    PREFIX = "prefix"
    AFTER_END = "after_end"


OnSlip = Callable[[Slip, int], None]
"""Takes the slip and its line."""


class _Break(NamedTuple):
    line: int
    detail: str


class MarkupError(SitecombError):
    """The XML cannot be read from `line` on."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def written_name(element: Element) -> str:
    return f"{element.prefix}:{local_name(element)}" if element.prefix else local_name(element)


def line_of(element: Element) -> int:
    return element.sourceline or 0  # type: ignore[return-value]


def read_batches(
    document: ListDocument, on_slip: OnSlip = lambda slip, line: None
) -> Iterator[tuple[Element, list[Element]]]:
    """Yield the root with the next few whole entries, which last until the next step.

    Entities are never expanded and nothing is fetched. Comments are dropped.
    """
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=_ROOTS,
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = None
    ended = False
    held = 0
    for block in _mended(document, on_slip):
        error = _feed(parser, block, on_slip)
        for event, element in parser.read_events():
            if root is None:
                root = _checked_root(cast(Element, element), document)
            # On closing, lxml also ends the elements that a cut file left open.
            ended = ended or (event == "end" and element is root and bool(block))
        held += len(block)
        if root is None:
            if error or not block or held > MAX_ENTRY:
                raise _no_sitemap(document, error)
            continue
        parent = _holder(root)
        entries = list(parent)
        if entries and not ended:
            entries.pop()  # The parser may still be inside it.
        count = len(entries)
        yield root, entries
        entries.clear()
        del parent[:count]
        if error and ended:
            on_slip(Slip.AFTER_END, error.line)
            return
        if error:
            raise _malformed(error)
        if count:
            held = 0
        elif held > MAX_ENTRY:
            message = _("An entry holds over {limit} MiB, more than is read. Shorten it.")
            raise MarkupError(message.format(limit=MAX_ENTRY >> 20), line_of(parent))


def _holder(root: Element) -> Element:
    return next(root.iterfind("{*}channel"), root) if local_name(root) == "rss" else root


def _feed(parser: etree.XMLPullParser, block: bytes, on_slip: OnSlip) -> _Break | None:
    try:
        if block:
            parser.feed(block)
        else:
            parser.close()
    except etree.XMLSyntaxError as error:
        log = parser.feed_error_log
        # libxml2 reads on past an undeclared prefix, and tells only when it stops.
        for entry in log.filter_domains(etree.ErrorDomains.NAMESPACE).filter_from_errors():
            on_slip(Slip.PREFIX, entry.line)
        fatal = (
            _Break(entry.line, entry.message.partition("\n")[0])
            for entry in log.filter_from_fatals()
        )
        return next(fatal, None if log else _Break(1, error.msg))
    return None


def _mended(document: ListDocument, on_slip: OnSlip) -> Iterator[bytes]:
    """Blocks of UTF-8, then an empty one."""
    line = 1
    opener = ""
    for text in _blocks(document):
        if "\ufffd" in text:
            _report(Slip.BYTES, _UNDECODED, text, line, on_slip)
        if opener or "<!" in text or _AMPERSAND.search(text):
            text, opener = _escape_ampersands(opener, text, line, on_slip)
        block = text.encode()
        clean = block.translate(None, _CONTROLS)
        if len(clean) < len(block):
            _report(Slip.CONTROL, _CONTROL, text, line, on_slip)
        line += block.count(b"\n")
        if clean:
            yield clean
    yield b""


def _blocks(document: ListDocument) -> Iterator[str]:
    """Text that is cut only after a `>`, so never inside an entity or a CDATA marker."""
    # The declaration goes: the text is decoded already, and blank lines may then come first.
    first = document.text.read(_BLOCK).lstrip("\ufeff")
    rest = DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), first, count=1)
    while more := document.text.read(_BLOCK):
        end = rest.rfind(">") + 1 or (len(rest) if len(rest) > MAX_ENTRY else 0)
        yield rest[:end]
        rest = rest[end:] + more
    yield rest


def _escape_ampersands(opener: str, text: str, line: int, on_slip: OnSlip) -> tuple[str, str]:
    """`opener` starts the CDATA section or comment that is open before `text`, and after it."""
    still_open = ""
    counted = 0

    def escape(found: re.Match[str]) -> str:
        nonlocal still_open, line, counted
        if found[0] != "&":
            still_open = "" if found[2] or found[4] else found[1] or found[3]
            return found[0]
        line += found.string.count("\n", counted, found.start())
        counted = found.start()
        on_slip(Slip.AMPERSAND, line)
        return "&amp;"

    return _VERBATIM_OR_AMPERSAND.sub(escape, opener + text)[len(opener) :], still_open


def _report(slip: Slip, pattern: re.Pattern[str], text: str, line: int, on_slip: OnSlip) -> None:
    for number, content in enumerate(text.split("\n"), line):
        if pattern.search(content):
            on_slip(slip, number)


def _checked_root(element: Element, document: ListDocument) -> Element:
    if element.getparent() is not None:
        raise _no_sitemap(document, None)
    dtd = element.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():  # type: ignore[attr-defined]
        message = _("The XML declares entities, which are never expanded. Write their text out.")
        raise MarkupError(message, 1)
    return element


def _no_sitemap(document: ListDocument, error: _Break | None) -> MarkupError:
    if _HTML.search(document.head):
        return MarkupError(_("This is an HTML page, not a sitemap. Check the address."), 1)
    if error and "urlset" in document.head:
        return _malformed(error)
    return MarkupError(_("This XML is no sitemap: its root must be urlset or sitemapindex."), 1)


def _malformed(error: _Break) -> MarkupError:
    line, detail = error
    if "depth" in detail:
        message = _("The XML nests over {limit} elements deep at line {line}. Close its tags.")
        return MarkupError(message.format(limit=MAX_DEPTH, line=line), line)
    message = _("The XML is broken or cut short at line {line} ({detail}). Write the file again.")
    return MarkupError(message.format(line=line, detail=detail), line)
