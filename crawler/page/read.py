"""Reads all that one HTML response says about itself."""

import time
from collections.abc import Mapping

from turbohtml import Document, Node

from crawler.hashing import hash64
from crawler.page import blocks, directives, kinds
from crawler.page.content import UNSEEN, Content, ContentReader, Texts
from crawler.page.dates import read_dates
from crawler.page.extras import read_extras
from crawler.page.markup import read_markup
from crawler.page.model import Page
from crawler.page.scripts import read_scripts
from crawler.page.structured import own_nodes, read_nodes, read_stated
from crawler.page.tree import parse_page
from crawler.urls.resolve import resolve
from crawler.urls.rules import NO_SELECTORS, Selectors

MOST_LINKS = 100_000
LONGEST_TITLE = 500

_UTF_8 = {"content-type": "text/html; charset=utf-8"}


def read_page(
    body: bytes,
    url: str,
    headers: Mapping[str, str],
    *,
    now: float,
    extras: bool = False,
    rendered: bool = False,
    selectors: Selectors = NO_SELECTORS,
) -> Page:
    """`headers` are as in `Response`. A `rendered` body is UTF-8, whatever its meta tag says."""
    document, rest = parse_page(body, _UTF_8 if rendered else headers)
    encoding, base = document.encoding or "UTF-8", _base_of(document, url)
    markup, scripts = read_markup(document), read_scripts(document, url)
    title = " ".join((markup.title or "")[:LONGEST_TITLE].split())
    metas = dict(reversed(markup.metas))
    noindex, follow = directives.robot_rules(markup.metas, headers)
    links = directives.header_links(headers, url)
    canonicals = [href for href, told in links if "canonical" in told.get("rel", "").split()]
    hrefs = markup.hrefs + scripts.hrefs + [href for href, told in links if "hreflang" in told]
    refresh = directives.refresh_target(
        document.meta_refresh(base) if "refresh" in metas else None, headers, url
    )
    jump = scripts.jump if scripts.jump and resolve(scripts.jump, base, encoding) != url else None
    nodes = read_nodes(markup.json_ld)
    own = own_nodes(nodes, url) if nodes else []
    stated = read_stated(own, metas)
    app_scripts = kinds.app_scripts(document, markup.hrefs, url)
    search_field = kinds.search_field(markup.forms, url, base, encoding, title)

    script_elements = document.select("script")
    document.remove(UNSEEN)
    visible = document.select_one("body") or document
    texts = Texts(visible)
    dates = read_dates(
        document,
        url=url,
        title=title,
        texts=texts.nodes,
        strings=texts.strings,
        metas=metas,
        nodes=own,
        now=now,
        selector=selectors.date,
        scripts=script_elements,
    )
    reader = ContentReader(document, markup.anchors)
    for part in _parts(visible, selectors):
        is_whole = part == visible and not selectors.ignore
        reader.add_texts(texts if is_whole else Texts(part))
        reader.add_controls(part)
    if not selectors.content:
        reader.add_unscripted(markup.unscripted, document)
    if not texts.strings:
        for message in kinds.alerts(script_elements):
            reader.add("script", 0, message, document)
    for piece in rest:
        hrefs += read_markup(piece).hrefs[: max(0, MOST_LINKS - len(hrefs))]
        reader.add("body", blocks.LONG, str(hash64(piece.remove(UNSEEN).text.encode())), document)
    content = reader.content(url, encoding, title)

    page = Page(
        base=base,
        encoding=encoding,
        hrefs=hrefs[:MOST_LINKS] if follow else [],
        content=content,
        dates=dates,
        canonical=directives.agreed_canonical(markup.canonicals + canonicals, base, encoding),
        refresh=directives.with_written_query(refresh, markup.metas) if refresh else jump,
        is_script_jump=bool(jump and not refresh),
        noindex=noindex,
        title=title,
        is_article=stated.is_article,
        device=directives.device(metas.get("applicable-device", ""), headers),
        mobile_url=directives.mobile_twin(metas, markup.alternates),
        feeds=directives.feeds(markup.alternates),
        description=metas.get("description", ""),
        script_hrefs=[*set(scripts.hrefs).difference(markup.hrefs)]
        if scripts.hrefs and follow
        else [],
        search_field=search_field,
        has_unread_pager=scripts.has_unread_pager,
        is_directory=kinds.is_directory(title, document),
        is_shell=app_scripts is not None and kinds.is_shell(app_scripts, document, content),
        hash_routes=kinds.hash_routes(hrefs, url),
    )
    if extras:
        page.extras.update(
            read_extras(
                page,
                document,
                markup=markup,
                nodes=nodes,
                metas=metas,
                links=links,
                headline=stated.headline,
                language=headers.get("content-language", ""),
                now=now,
            )
        )
    return page


def read_content(body: bytes) -> Content:
    """Of markup that has no address, such as a browser's snapshot."""
    return read_page(body, "http://localhost/", _UTF_8, now=time.time()).content


def _base_of(document: Document, url: str) -> str:
    base = document.select_one("base[href]")
    return (base and resolve(base.attr("href") or "", url, document.encoding or "UTF-8")) or url


def _parts(visible: Node, selectors: Selectors) -> list[Node]:
    """What counts as content under the user's rules. A selector that finds nothing is not used."""
    if selectors.ignore:
        visible.remove(selectors.ignore)
    chosen = visible.select(selectors.content) if selectors.content else []
    outer = set(chosen)
    return [part for part in chosen if outer.isdisjoint(part.ancestors)] or [visible]
