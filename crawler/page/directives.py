"""What a page's tags and headers tell robots: noindex, nofollow, canonical, refresh, device."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import unquote

from turbohtml import Element, parse

from crawler.urls.escapes import escape_bytes
from crawler.urls.resolve import resolve, resolve_header

EVERY_ROBOT = "*"
QUICK_REFRESH = 5
"""Seconds. A later refresh lets the page be read, so it is no redirect."""

_ROBOT = re.compile(r"bot|spider|slurp|yandex|sitecomb")
_WITH_VALUE = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_RULE = re.compile(r"([\w*-]++)(\s*+:)?")
_LINK = re.compile(r"""<([^<>]*+)>((?:[^,"\n<]++|"[^"\n]*+")*)""")
_PARAMETER = re.compile(r""";\s*+([\w-]++)\s*+=\s*+(?:"([^"]*+)"|([^;\s]*+))""")
_MOBILE_AGENT = re.compile(r"url\s*=\s*(\S+)", re.IGNORECASE)
_NARROW = re.compile("max-(?:device-)?width|handheld", re.IGNORECASE)
_LONGEST_EVIDENCE = 200


def robot_rules(
    metas: list[tuple[str, str]], headers: Mapping[str, str]
) -> tuple[dict[str, str], bool]:
    """The evidence for noindex by robot, and whether sitecomb may follow the page's links."""
    noindex: dict[str, str] = {}
    follow = True
    for robot, rule, evidence in _rules(metas, headers):
        if rule in ("noindex", "none"):
            noindex.setdefault(robot, evidence)
        if rule in ("nofollow", "none") and robot in (EVERY_ROBOT, "sitecomb"):
            follow = False
    return noindex, follow


def header_links(headers: Mapping[str, str], url: str) -> list[tuple[str, dict[str, str]]]:
    """Each `Link` with its parameters. The address is absolute, as `<base>` must not bend it."""
    links = []
    for target, rest in _LINK.findall(headers.get("link", "")):
        found = _PARAMETER.findall(rest.lower())
        links.append((resolve_header(target, url) or target, {k: a or b for k, a, b in found}))
    return links


def implied_sitemaps(headers: Mapping[str, str], url: str) -> list[str]:
    """With plain permalinks WordPress has no robots.txt, and its sitemap has no usual address."""
    links = header_links(headers, url)
    apis = (href for href, told in links if told.get("rel") == "https://api.w.org/")
    return [
        href.partition("?")[0].removesuffix("index.php") + "?sitemap=index"
        for href in apis
        if href.endswith("?rest_route=/")
    ]


def agreed_canonical(hrefs: list[str], base: str, encoding: str) -> str | None:
    """Engines ignore canonicals that contradict each other."""
    hrefs = [href.strip() for href in hrefs if href.strip()]
    if len(hrefs) > 1 and len({resolve(href, base, encoding) for href in hrefs}) > 1:
        return None
    return hrefs[0] if hrefs else None


def refresh_target(
    meta: tuple[float, str] | None, headers: Mapping[str, str], url: str
) -> str | None:
    refreshes = [meta]
    for value in headers.get("refresh", "").splitlines():
        content = escape(escape_bytes(value.encode("latin-1", "replace")))
        tag = f'<meta http-equiv="refresh" content="{content}">'
        refreshes.append(parse(tag).meta_refresh(url))
    for delay, target in sorted(filter(None, refreshes)):
        is_reload = resolve(target, url) in (None, resolve(url, url))
        if delay <= QUICK_REFRESH and not is_reload:
            return target
    return None


def with_written_query(target: str, metas: list[tuple[str, str]]) -> str:
    """The parser escapes a refresh's query as UTF-8, where a browser uses the page's charset."""
    path, _, escaped = target.partition("#")[0].partition("?")
    if "%" in escaped:
        for content in (content for name, content in metas if name == "refresh"):
            written = content.partition("#")[0].partition("?")[2].rstrip("'\" ")
            if not written.isascii() and unquote(written) == unquote(escaped):
                return f"{path}?{written}"
    return target


def device(declared: str, headers: Mapping[str, str]) -> str | None:
    """Baidu's mobile type for the content of `applicable-device`."""
    declared = declared.lower()
    if "mobile" not in declared:
        return None
    if "pc" not in declared:
        return "mobile"
    # Many servers send this Vary for compression's sake, so alone it proves nothing.
    return "htmladapt" if "user-agent" in headers.get("vary", "").lower() else "pc,mobile"


def mobile_twin(metas: Mapping[str, str], alternates: list[Element]) -> str | None:
    """The raw address of the page's mobile version, as Baidu or Google has it declared."""
    if found := _MOBILE_AGENT.search(metas.get("mobile-agent", "")):
        return found[1]
    narrow = (link for link in alternates if _NARROW.search(link.attr("media") or ""))
    return next((link.attr("href") for link in narrow), None)


def feeds(alternates: list[Element]) -> list[str]:
    kinds = ("application/rss+xml", "application/atom+xml")
    named = (link for link in alternates if (link.attr("type") or "").strip().lower() in kinds)
    return [link.attr("href") or "" for link in named]


def _rules(
    metas: list[tuple[str, str]], headers: Mapping[str, str]
) -> Iterator[tuple[str, str, str]]:
    for name, content in metas:
        if _ROBOT.search(name):
            evidence = f'<meta name="{name}" content="{content[:_LONGEST_EVIDENCE]}">'
            for robot, rule in _scoped(content, name):
                yield robot, rule, evidence
    for line in headers.get("x-robots-tag", "").split("\n"):
        for robot, rule in _scoped(line, EVERY_ROBOT):
            yield robot, rule, f"X-Robots-Tag: {line[:_LONGEST_EVIDENCE].strip()}"


def _scoped(rules: str, robot: str) -> Iterator[tuple[str, str]]:
    """Reads `googlebot: noindex, max-image-preview: none`, whose `none` is only a value."""
    is_value = False
    for word, colon in _RULE.findall(rules.lower()):
        if not colon and not is_value:
            yield EVERY_ROBOT if robot == "robots" else robot, word
        elif colon and word not in _WITH_VALUE and (word[0].isalpha() or "spider" in word):
            robot = word
        is_value = bool(colon) and word in _WITH_VALUE
