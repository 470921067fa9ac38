"""Recognises what is no page by its markup alone: directory listings, app shells and searches."""

import re
from urllib.parse import parse_qsl, urlsplit

from turbohtml import Document, Element

from crawler.page.content import Content
from crawler.urls.resolve import resolve
from crawler.urls.site import target_of

MOST_HASH_ROUTES = 5

_LISTING = re.compile(r"(?:Index of|Directory listing for|Directory:) \[?/|\S+ - /(?:.*/)?$", re.I)

_MOUNTS = (
    "#app, #root, #__nuxt, #__next, #___gatsby, #q-app, #svelte, #react-root, #main-app,"
    " app-root, [ng-app]"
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
_DRAWS = re.compile(
    r"javascript|document\.cookie\s*=|location(?:\.href)?\s*=|location\.(?:reload|replace)"
    r"|^\S{0,300}(?:app|main|index|bundle|chunk|vendor|runtime|umi|_next|_nuxt|vue|react)\S*$",
    re.MULTILINE,
)
"""A notice that scripts are needed, a firewall's check, or an app's bundle."""
_TEXT_FIELDS = "input[name]:is(:not([type]), [type=text i], [type=search i])"
_SEARCH_NAME = re.compile(
    r"[qsk]|wd|kw|(?:.*_)?(?:query|key(?:word|board)?s?|terms?)|(?!research).*s(?:ea)?rch.*",
    re.IGNORECASE,
)
_SEARCH_PATH = re.compile(r"(?<!re)search\Z", re.IGNORECASE)
_SEARCHED = re.compile(r"搜索|搜尋|结果|\bsearch|\bresults\b", re.IGNORECASE)
_MOST_FORMS = 10
_ALERT = re.compile(r"""alert\(\s*(["'])(.{1,200}?)\1""")
_ROUTE = re.compile(r"#!?/\w")
_NOWHERE = (None, "", "/", "./")
_LITTLE = 200


def is_directory(title: str, document: Document) -> bool:
    """Servers repeat the title as the heading. An article called "Index of /proc" adds its site."""
    if not _LISTING.match(title) or (" - /" in title and not document.select_one("pre a[href]")):
        return False
    heading = " ".join("".join(each.text for each in document.select("h1, h2")[:3]).split())
    return heading == title or (not heading and " - " not in title and " | " not in title)


def app_scripts(document: Document, hrefs: list[str], url: str) -> str | None:
    """The addresses and code of the scripts, on a page that has some and links to nowhere."""
    if any(_own_path(href, url) not in _NOWHERE for href in hrefs):
        return None
    scripts = document.select("script:not([type*=json])")
    sources = [script.attr("src") or script.text for script in scripts]
    if not (own := [source for source in sources if not _ANALYTICS.search(source)]):
        return None
    return "\n".join(own + [notice.text.lower() for notice in document.select("noscript")])


def is_shell(scripts: str, document: Document, content: Content) -> bool:
    """An app that has yet to draw itself: a script, a place to draw in, and nowhere to go."""
    controls = document.select_one("frame[src], iframe[src], input[name]:not([type=hidden])")
    if content.length > _LITTLE or controls:
        return False
    if mount := document.select_one(_MOUNTS):
        return not _WAITING.sub("", mount.text) and len(content.pictures) <= 1
    is_blank = not content.pictures and not _WAITING.sub("", content.text)
    return is_blank and bool(_DRAWS.search(scripts))


def alerts(scripts: list[Element]) -> list[str]:
    """On a blank page, these messages are all that a visitor sees."""
    return [text for script in scripts[:5] for _quote, text in _ALERT.findall(script.text[:1000])]


def search_field(
    forms: list[Element], url: str, base: str, encoding: str, title: str
) -> str | None:
    """The name of the field, if `url` is what one of the page's search forms leads to."""
    path, _, query = target_of(url).partition("?")
    for form in forms[:_MOST_FORMS] if query or "search" in path else ():
        fields = form.select(_TEXT_FIELDS)
        if not 0 < len(fields) <= 2 or form.select_one("textarea, [type=password]"):
            continue
        name, action = fields[0].attr("name") or "", form.attr("action") or ""
        if not (_SEARCH_NAME.fullmatch(name) or fields[0].attr("type") == "search"):
            continue
        to = target_of(resolve(action, base, encoding) or "").partition("?")[0]
        stem = re.sub(r"[/-]*(?:\.\w+)?$", "", to)
        words = dict(parse_qsl(query)).get(name)
        if words and to.rstrip("/") == path.rstrip("/"):
            # Where the form leads to the site's main script, `q` or `s` may as well be a route.
            is_for_searches = bool(action) and stem not in ("", "/index")
            if is_for_searches or fields[0].attr("value") == words or _SEARCHED.search(title):
                return name
        # Sites with tidy addresses put the words in the path, below the form's own.
        elif action and _SEARCH_PATH.search(stem) and path.rstrip("/").startswith(stem + "/"):
            return name
    return None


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
