"""Collects what Google's sitemap extensions list: images, videos, alternates and news."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from html import unescape

from turbohtml import Document, parse_fragment

from crawler.exporters.entry import Extras, News, Video
from crawler.exporters.hreflang import is_hreflang
from crawler.exporters.profiles import MAX_IMAGES, MAX_VIDEO_SECONDS
from crawler.page.images import read_picture
from crawler.page.markup import Markup
from crawler.page.model import Page
from crawler.page.structured import Node, text_of, types_of
from crawler.page.times import parse_time, plausible
from crawler.urls.params import without_noise
from crawler.urls.resolve import resolve
from crawler.urls.site import origin_of

MOST_VIDEOS = 100
"""That are read from one page."""

_PROPERTIES = (
    *("name", "description", "thumbnailUrl", "contentUrl", "embedUrl", "duration", "uploadDate"),
)
_MAIN = "main, [role=main]"
_IMAGES = "img, picture:not(:has(img[src])) > source[srcset]:last-of-type"
_FURNITURE = "nav, aside, footer, body > header, #header, #footer, .sidebar, #sidebar, .comment"
_DURATION = re.compile(r"P(?:0D)?T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})(?:\.\d+)?S)?")
_DEEPEST = 6

Resolver = Callable[[str], str | None]


def read_extras(
    page: Page,
    document: Document,
    *,
    markup: Markup,
    nodes: list[Node],
    metas: Mapping[str, str],
    links: list[tuple[str, dict[str, str]]],
    headline: str,
    language: str,
    now: float,
) -> Extras:
    absolute: Resolver = partial(_absolute, page)
    extras = Extras()

    images = filter(None, map(absolute, _images(document, markup)))
    if found := list(dict.fromkeys(images))[:MAX_IMAGES]:
        extras["images"] = found

    described = [*_video_nodes(nodes, _DEEPEST), *_microdata(document)] or [_open_graph(metas)]
    videos = filter(None, (_video(node, absolute, now) for node in described[:MOST_VIDEOS]))
    if unique := {video.get("content") or video["player"]: video for video in videos}:
        extras["videos"] = list(unique.values())

    pairs = [(link.attr("hreflang") or "", link.attr("href") or "") for link in markup.alternates]
    pairs += [
        (told.get("hreflang", ""), href) for href, told in links if told.get("rel") == "alternate"
    ]
    by_code: dict[str, str] = {}
    for code, href in pairs:
        if is_hreflang(code.strip()) and (url := absolute(href)):
            by_code.setdefault(code.strip().lower(), url)
    if by_code:
        extras["alternates"] = by_code

    title = unescape(headline) or metas.get("og:title") or page.title
    told = (document.root and document.root.attr("lang")) or language or metas.get("og:locale", "")
    if title and (language := _news_language(told, title)):
        extras["news"] = News(title=title, language=language)
    return extras


def _absolute(page: Page, href: str) -> str | None:
    """The files are public, so no password or session id may get into them."""
    url = resolve(href, page.base, page.encoding) if href.strip() else None
    return without_noise(url) if url and "@" not in origin_of(url) else None


def _video_nodes(value: object, depth: int) -> Iterator[Node]:
    if isinstance(value, dict) and "VideoObject" in types_of(value):
        yield value
    elif isinstance(value, dict) and depth:
        # Not an ItemList's: those play on other pages.
        for key in ("video", "associatedMedia", "subjectOf", "hasPart"):
            yield from _video_nodes(value.get(key), depth - 1)
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _video_nodes(item, depth - 1)


def _microdata(document: Document) -> Iterator[Node]:
    for item in document.select('[itemtype$="/VideoObject"]')[:MOST_VIDEOS]:
        fields = {name: item.select_one(f"[itemprop={name} i]") for name in _PROPERTIES}
        yield {name: it.attr("content") or it.attr("href") for name, it in fields.items() if it}


def _images(document: Document, markup: Markup) -> Iterator[str]:
    """Those of the main text, as far as one page can tell."""
    elements = (document.select_one(_MAIN) or document).select(_IMAGES)[: 2 * MAX_IMAGES]
    if markup.lazy_images:
        elements += parse_fragment("".join(markup.lazy_images[:MAX_IMAGES])).select("img")
    for element in elements:
        if element.closest(_FURNITURE) is None and (href := read_picture(element)):
            yield href


def _open_graph(metas: Mapping[str, str]) -> Node:
    address = metas.get("og:video:secure_url") or metas.get("og:video:url") or metas.get("og:video")
    is_file = metas.get("og:video:type", "").startswith("video/") or ".mp4" in (address or "")
    return {
        "name": metas.get("og:title"),
        "description": metas.get("og:description"),
        "thumbnailUrl": metas.get("og:image"),
        "contentUrl" if is_file else "embedUrl": address,
    }


def _video(node: Node, absolute: Resolver, now: float) -> Video | None:
    thumbnail = absolute(text_of(node.get("thumbnailUrl") or node.get("thumbnail"), "url"))
    title, description = (unescape(text_of(node.get(key))) for key in ("name", "description"))
    content, player = (absolute(text_of(node.get(key))) for key in ("contentUrl", "embedUrl"))
    if not (thumbnail and title and description and (content or player)):
        return None
    video = Video(thumbnail=thumbnail, title=title, description=description)
    if content:
        video["content"] = content
    if player:
        video["player"] = player
    if match := _DURATION.fullmatch(text_of(node.get("duration"))):
        hours, minutes, seconds = map(int, match.groups("0"))
        if 0 < (duration := hours * 3600 + minutes * 60 + seconds) <= MAX_VIDEO_SECONDS:
            video["duration"] = duration
    published = parse_time(text_of(node.get("uploadDate")))
    if published and plausible(published, now):
        video["published"] = published
    return video


def _news_language(declared: str, title: str) -> str:
    """ISO 639, except that Google tells the two scripts of Chinese apart."""
    language, *rest = re.split(r"[-_,\s]+", declared.strip().lower())
    if not language and re.search("[一-鿿]", title) and not re.search("[ぁ-ヿ]", title):
        language = "zh"
    if language in ("zh", "cmn"):
        is_traditional = "hans" not in rest and {"hant", "tw", "hk", "mo"}.intersection(rest)
        return "zh-tw" if is_traditional else "zh-cn"
    return language if re.fullmatch("[a-z]{2,3}", language) else ""
