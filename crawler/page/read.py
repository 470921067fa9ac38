"""Reads all that one HTML response says about itself."""

from collections.abc import Mapping

from crawler.page import directives, kinds
from crawler.page.charset import page_encoding
from crawler.page.content import read_content
from crawler.page.extras import read_extras
from crawler.page.fingerprint import fingerprints
from crawler.page.images import read_sources
from crawler.page.markup import read_markup
from crawler.page.model import Page
from crawler.page.structured import read_nodes, read_stated

MOST_LINKS = 100_000
LONGEST_TITLE = 500


def read_page(
    body: bytes,
    url: str,
    headers: Mapping[str, str],
    *,
    now: float,
    extras: bool = False,
    rendered: bool = False,
) -> Page:
    """`headers` are as in `Response`. A `rendered` body is UTF-8, whatever its meta tag says."""
    encoding = "UTF-8" if rendered else page_encoding(body, url, headers)
    markup, shorter = read_markup(body, url, encoding)
    hrefs, canonicals, titles, scripts, meta_rows, base, refresh = markup
    meta_list = [
        (name.strip().lower(), value[0].strip())
        for names, properties, value in meta_rows
        for name in names + properties
    ]
    metas = dict(reversed(meta_list))
    noindex, follow = directives.robot_rules(meta_list, headers)
    links = directives.header_links(headers, url)
    canonicals += [href for href, told in links if "canonical" in told.get("rel", "").split()]
    hrefs += [href for href, told in links if "hreflang" in told]
    target = directives.refresh_target(refresh, headers, url)
    title = " ".join(titles[0][:LONGEST_TITLE].split()) if titles else ""

    nodes = read_nodes(scripts)
    stated = read_stated(nodes, metas, url, now)
    content = read_content(shorter, encoding)
    sources = read_sources(content.media)
    fingerprint, sketch = fingerprints(title, content.text, sources)

    page = Page(
        base=base or url,
        encoding=encoding,
        hrefs=hrefs[:MOST_LINKS] if follow else [],
        canonical=directives.agreed_canonical(canonicals, base or url, encoding),
        refresh=target and directives.with_written_query(target, body, encoding),
        noindex=noindex,
        title=title,
        modified=stated.modified,
        published=stated.published,
        is_article=stated.is_article,
        device=directives.device(metas.get("applicable-device", ""), headers),
        fingerprint=fingerprint,
        sketch=sketch,
        text_length=content.length,
        is_directory=kinds.is_directory(title, body, encoding),
        is_shell=kinds.is_shell(body, encoding, url, content, sources),
        hash_routes=kinds.hash_routes(hrefs, url),
    )
    if extras:
        page.extras.update(
            read_extras(
                page,
                body,
                sources=sources,
                nodes=nodes,
                metas=metas,
                links=links,
                headline=stated.headline,
                language=headers.get("content-language", ""),
                now=now,
            )
        )
    return page
