"""What a page states about itself in JSON-LD and meta tags."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

Node = dict[str, Any]

_STRING = r'"(?:[^"\\]++|\\.)*"?'
_SLOPPY = re.compile(rf"({_STRING})|//[^\n]*+|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}}])", re.DOTALL)
_STATED = re.compile(
    r"""\b(dateModified|datePublished|upDate|pubDate)["']?\s*+:\s*+["']([^"']{1,64})["']"""
)
_OTHER_ITEMS = re.compile("itemListElement|Comment|Review|blogPost\\b")
_ARTICLE = re.compile(r"\w*(?:Article|Posting)|Report")
_NOT_THE_PAGE = {
    "Comment",
    "Answer",
    "WebSite",
    "Organization",
    "Person",
    "ImageObject",
    "ListItem",
}
_DEEPEST = 8


class Stated(NamedTuple):
    is_article: bool
    headline: str


def read_nodes(scripts: list[str]) -> list[Node]:
    """The top items of each script. What they only contain, such as comments, is not among them."""
    return [node for script in scripts for node in _top(_parse(script), _DEEPEST)]


def types_of(node: Node) -> set[str]:
    found = node.get("@type")
    names = found if isinstance(found, list) else [found]
    return {name.rpartition("/")[2] for name in names if isinstance(name, str)}


def text_of(value: object, key: str = "@value") -> str:
    """A property's text, which may come in a list or under `key` in an object."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get(key) or value.get("@id")
    return value.strip() if isinstance(value, str) else ""


def read_stated(own: list[Node], metas: Mapping[str, str]) -> Stated:
    articles = [node for node in own if _is_article(node)]
    return Stated(
        bool(articles)
        or "article:published_time" in metas
        or metas.get("og:type", "").lower() == "article"
        or any("pubDate" in node for node in own),
        text_of(articles[0].get("headline")) if articles else "",
    )


def _parse(script: str) -> object:
    script = script.strip().removeprefix("<!--").removeprefix("<![CDATA[")
    decoder = json.JSONDecoder(strict=False)
    for tidy in (False, True):
        try:
            return decoder.raw_decode(_SLOPPY.sub(r"\1", script).lstrip() if tidy else script)[0]
        except (ValueError, RecursionError):
            continue
    # Templates leave quotes in headlines unescaped. Times that stand alone can be trusted.
    stated = _STATED.findall(script)
    is_alone = len(dict(stated)) == len(stated) and not _OTHER_ITEMS.search(script)
    return dict(stated) if is_alone else None


def _top(value: object, depth: int) -> Iterator[Node]:
    if isinstance(value, list) and depth:
        for item in value:
            yield from _top(item, depth - 1)
    elif isinstance(value, dict) and depth:
        yield value
        yield from _top(value.get("@graph"), depth - 1)
        if isinstance(value.get("mainEntity"), dict):
            yield from _top(value["mainEntity"], depth - 1)


def _is_article(node: Node) -> bool:
    return any(map(_ARTICLE.fullmatch, types_of(node)))


def own_nodes(nodes: list[Node], url: str) -> list[Node]:
    """The items that describe this page, articles first. A list page describes others too."""
    nodes = [node for node in nodes if not types_of(node) & _NOT_THE_PAGE]
    articles = [node for node in nodes if _is_article(node)]
    rest = [node for node in nodes if not _is_article(node)]
    is_list = any(types_of(node) & {"CollectionPage", "SearchResultsPage"} for node in rest)
    if is_list or len({text_of(node.get("headline")) for node in articles}) > 1:
        articles = [node for node in articles if _is_at(node, url)]
    elif articles and _place(url) == ("", ""):
        # A home page that shows its latest post. Elsewhere a stated address is often just stale.
        articles = [node for node in articles if not _address(node) or _is_at(node, url)]
    return articles + rest


def _address(node: Node) -> str:
    return text_of(node.get("mainEntityOfPage")) or text_of(node.get("url") or node.get("@id"))


def _is_at(node: Node, url: str) -> bool:
    try:
        return bool(_address(node)) and _place(urljoin(url, _address(node))) == _place(url)
    except ValueError:
        return False


def _place(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return unquote(parts.path).rstrip("/"), parts.query
