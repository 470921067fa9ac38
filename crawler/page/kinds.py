"""Recognises pages that hold nothing of their own: directory listings and app shells."""

import re
from itertools import filterfalse
from urllib.parse import urlsplit

from frostwork._frostwork import Plan

from crawler.page.content import Content
from crawler.page.images import Source

MOST_HASH_ROUTES = 5

_LISTING = re.compile(r"(?:Index of|Directory listing for|Directory:) \[?/|\S+ - /(?:.*/)?$", re.I)
_HEADING = Plan(["h1 ::text, h2 ::text", "pre a::attr(href)"], [])

_MOUNT_IDS = "#app, #root, #__nuxt, #__next, #___gatsby, #q-app, #svelte, #react-root, #main-app"
_ANGULAR = re.compile(rb"<app-root[\s>]|\sng-app[\s=>]")
_SHELL = Plan(
    [
        f":is({_MOUNT_IDS})::attr(id)",
        f":is({_MOUNT_IDS}, app-root, [ng-app]) ::text",
        "script::attr(src)",
        "script:not([type*=json])::text",
        "noscript ::text, style::text, title::text",
        "a::attr(href)",
        "frame::attr(src), iframe::attr(src), input:not([type=hidden])::attr(name)",
    ],
    [],
)
_WAITING = re.compile(
    r"\{\{[^{}]*\}\}|(?:正在|努力|拼命|页面|资源|系统|数据|应用){0,3}(?:加载|载入|初始化)(?:系统|资源|页面)*中?"
    r"|请?(?:稍[候后等]|耐心等待)|loading(?: (?:the )?app\w*)?|please wait|[\W_]",
    re.IGNORECASE,
)
_ANALYTICS = re.compile(
    r"hm\.baidu|_hmt|cnzz|51\.la|google-?(?:analytics|tagmanager|syndication)|gtag|analytics"
    r"|matomo|piwik|plausible|umami|clarity|tongji|linksubmit|beacon|\bstats?\b|jquery"
)
_BUNDLE = re.compile(r"app|main|index|bundle|chunk|vendor|runtime|umi|_next|_nuxt|vue|react")
_LEADS_ON = re.compile(r"document\.cookie\s*=|location(?:\.href)?\s*=|location\.(?:reload|replace)")
"""A firewall's check, or a redirect by script."""
_ROUTE = re.compile(r"#!?/\w")
_NOWHERE = (None, "", "/", "./")
_LITTLE = 200


def is_directory(title: str, body: bytes, encoding: str) -> bool:
    """Servers repeat the title as the heading. An article called "Index of /proc" adds its site."""
    if not _LISTING.match(title):
        return False
    headings, files = _HEADING.extract(body, encoding)
    if " - /" in title and not files:
        return False
    heading = " ".join("".join(headings).split())
    return heading == title or (not heading and " - " not in title and " | " not in title)


def is_shell(body: bytes, encoding: str, url: str, content: Content, sources: list[Source]) -> bool:
    """An app that has yet to draw itself: a script, a place to draw in, and nowhere to go."""
    if content.length > _LITTLE or b"<script" not in body:
        return False
    mounts, mounted, files, inline, notice, hrefs, parts = _SHELL.extract(body, encoding)
    files = [file for file in files if not _ANALYTICS.search(file)]
    if not files and all(map(_ANALYTICS.search, inline)):
        return False
    if any("googletagmanager" not in part for part in parts) or any(
        _own_path(h, url) not in _NOWHERE for h in hrefs
    ):
        return False
    if mounts or _ANGULAR.search(body):
        drawn = "".join(filterfalse({*notice, *inline}.__contains__, mounted))
        return not _WAITING.sub("", drawn) and not sources[1:]
    is_blank = not sources and not _WAITING.sub("", content.text)
    return is_blank and (
        "javascript" in "".join(notice).lower()
        or any(map(_BUNDLE.search, files))
        or any(map(_LEADS_ON.search, inline))
    )


def hash_routes(hrefs: list[str], url: str) -> list[str]:
    joined = "".join(hrefs)
    if "#/" not in joined and "#!" not in joined:
        return []
    routes = (href for href in hrefs if _ROUTE.search(href) and _own_path(href, url) is not None)
    return list(dict.fromkeys(routes))[:MOST_HASH_ROUTES]


def _own_path(href: str, url: str) -> str | None:
    """The path and query of a link, or None if it leaves the host."""
    path = href.strip().partition("#")[0]
    if not re.match(r"[\w+.-]+:|//", path):
        return path
    _, host, path = path.partition(f"//{urlsplit(url).netloc}")
    return path if host else None
