"""The one parse of a page. A menu that repeats from page to page is parsed once for all."""

import re
from typing import NamedTuple

from frostwork._frostwork import Plan

from crawler.hashing import hash64
from crawler.page.content import is_self_contained

_PLAN = Plan(
    [
        ":is(a, area):not([rel~=nofollow i])::attr(href), :is(frame, iframe)::attr(src),"
        " link:is([rel~=canonical i], [rel~=next i], [rel~=prev i], [hreflang])::attr(href)",
        # Engines ignore a canonical in the body, where a visitor's comment could have put it.
        "head > link[rel~=canonical i]::attr(href)",
        "title::text",
        'script[type*="ld+json" i]::text',
    ],
    [("meta[content]", [(name, f"::attr({name})") for name in ("name", "property", "content")])],
)

_MENU = re.compile(rb"<nav[\s>]")
_MENU_END = re.compile(rb"</nav>")
_MENU_SIZES = range(1500, 300_000)
_MOST_MENUS = 100
_MARK = "#sitecomb-menu"
_STAND_IN = f"<nav><a href={_MARK}></a></nav>".encode()

_menus: dict[tuple[int, str], list[str] | None] = {}
"""The links of each repeated menu, or None if it has to stay in its page."""
_seen_once: set[tuple[int, str]] = set()


class Markup(NamedTuple):
    hrefs: list[str]
    canonicals: list[str]
    titles: list[str]
    json_ld: list[str]
    metas: list[list[list[str]]]
    """The name, property and content of each."""
    base: str | None
    refresh: tuple[float, str] | None


def read_markup(body: bytes, url: str, encoding: str) -> tuple[Markup, bytes]:
    """Also gives a body with the same own content, which may be shorter."""
    start, end = _menu_span(body)
    if end and (links := _menu_links(body[start:end], url, encoding)) is not None:
        shorter = b"".join((body[:start], _STAND_IN, body[end:]))
        markup = _parse(shorter, url, encoding)
        # Without the mark, what looked like a menu stood in a script or a comment.
        if _MARK in markup.hrefs:
            at = markup.hrefs.index(_MARK)
            markup.hrefs[at : at + 1] = links
            return markup, shorter
    return _parse(body, url, encoding), body


def _parse(body: bytes, url: str, encoding: str) -> Markup:
    (hrefs, canonicals, titles, json_ld), (metas,), (base, refresh) = _PLAN.extract_with_navigation(
        body, url, encoding
    )
    return Markup(hrefs, canonicals, titles, json_ld, metas, base, refresh)


def _menu_span(body: bytes) -> tuple[int, int]:
    """The first `nav` that is worth remembering."""
    end = 0
    while (opening := _MENU.search(body, end)) and (
        closing := _MENU_END.search(body, opening.end())
    ):
        start, end = opening.start(), closing.end()
        if end - start in _MENU_SIZES:
            return start, end
    return 0, 0


def _menu_links(menu: bytes, url: str, encoding: str) -> list[str] | None:
    key = hash64(menu), encoding
    if key not in _menus:
        if len(_seen_once) > 100 * _MOST_MENUS or len(_menus) > _MOST_MENUS:
            _seen_once.clear()
            _menus.clear()
        if key not in _seen_once:
            _seen_once.add(key)
            return None
        _menus[key] = _links_if_nothing_else(menu, url, encoding)
    return _menus[key]


def _links_if_nothing_else(menu: bytes, url: str, encoding: str) -> list[str] | None:
    """The mark after the menu shows that it leaves no comment, script or quote open."""
    markup = _parse(menu + _STAND_IN, url, encoding)
    is_plain = markup._replace(hrefs=markup.hrefs[-1:]) == _parse(_STAND_IN, url, encoding)
    # A `base` that names this very page would pass unnoticed.
    if is_plain and b"<base" not in menu.lower() and is_self_contained(menu, encoding):
        return markup.hrefs[:-1]
    return None
