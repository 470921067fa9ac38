"""The tags through which a page links to others and describes itself."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse

from turbohtml import Document, Element, Namespace, parse_fragment

_TAGS = ("area", "frame", "iframe", "link", "meta", "title", "script", "noscript", "form")
_WORTH_PARSING = re.compile(r"<(?:a|p|div|h\d)[\s>]", re.IGNORECASE)
_FOLLOWED = frozenset(("canonical", "next", "prev"))
_META_KEYS = ("name", "property", "itemprop", "http-equiv")


@dataclass(slots=True)
class Markup:
    anchors: list[Element]
    hrefs: list[str]
    """Raw, without those that are marked nofollow."""
    title: str | None = None
    metas: list[tuple[str, str]] = field(default_factory=list)
    """Content by lower-case name, property, itemprop or http-equiv."""
    canonicals: list[str] = field(default_factory=list)
    alternates: list[Element] = field(default_factory=list)
    json_ld: list[str] = field(default_factory=list)
    forms: list[Element] = field(default_factory=list)
    lazy_images: list[str] = field(default_factory=list)
    """The markup of each `noscript` that holds a picture."""
    unscripted: list[str] = field(default_factory=list)
    """The texts in `noscript`, where a page that scripts fill keeps its content for engines."""


def read_markup(tree: Document | Element) -> Markup:
    anchors = tree.select("a[href]")
    unfollowed = set(tree.select("a[rel~=nofollow i]"))
    followed = filterfalse(unfollowed.__contains__, anchors) if unfollowed else anchors
    markup = Markup(anchors, [anchor.attr("href") or "" for anchor in followed])
    for element in tree.iter_elements(_TAGS):
        tag = element.tag
        if tag == "script":
            if "ld+json" in (element.attr("type") or "").lower():
                markup.json_ld.append(element.text)
        elif tag == "meta":
            _read_meta(element, markup)
        elif tag == "link":
            _read_link(element, markup)
        elif tag == "form":
            markup.forms.append(element)
        elif tag == "title":
            if markup.title is None and element.namespace is Namespace.HTML:
                markup.title = element.text
        elif tag == "noscript":
            # To a browser this is text, but engines read it.
            if "<img" in (source := element.text):
                markup.lazy_images.append(source)
            if _WORTH_PARSING.search(source) and isinstance(tree, Document):
                fragment = parse_fragment(source, positions=False)
                markup.hrefs += read_markup(fragment).hrefs
                markup.unscripted += fragment.remove("a, script, style").stripped_strings
        elif "nofollow" not in _relations(element):
            markup.hrefs += filter(None, [element.attr("href" if tag == "area" else "src")])
    return markup


def _relations(element: Element) -> list[str]:
    return (element.attr("rel") or "").lower().split()


def _read_meta(element: Element, markup: Markup) -> None:
    if (content := element.attr("content")) is not None:
        for key in _META_KEYS:
            if name := element.attr(key):
                markup.metas.append((name.strip().lower(), content.strip()))


def _read_link(element: Element, markup: Markup) -> None:
    relations, href = _relations(element), element.attr("href")
    if href is None or relations == ["stylesheet"]:
        return
    if not _FOLLOWED.isdisjoint(relations) or element.attr("hreflang") is not None:
        markup.hrefs.append(href)
    # Engines ignore these in the body, where a visitor's comment could have put them.
    if isinstance(parent := element.parent, Element) and parent.tag == "head":
        if "canonical" in relations:
            markup.canonicals.append(href)
        elif "alternate" in relations:
            markup.alternates.append(element)
