"""Tells a site's not-found page from its real pages, when both answer 200."""

import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import quote, unquote, unquote_plus, urlsplit

from frostwork._frostwork import Plan

from crawler.hashing import hash64
from crawler.page.charset import page_encoding
from crawler.page.content import Content, read_content
from crawler.page.images import read_sources
from crawler.page.noise import steady_text
from crawler.page.roles import BLOCK, LINK

_TITLE = Plan(["title::text"], [], [True])
_HREFS = Plan(["area::attr(href)"], [])
_SAYS_MISSING = re.compile(
    r"(?<!\d)404(?!\d)|not (?:be )?found|n[o'’]t (?:be found|exist|find|seem to find)"
    r"|nothing (?:was )?(?:found|here)|no such|no longer (?:exists|available)"
    r"|不存在|[未没沒]有?找到|找不到|[无無]法找到|已?被[删刪]除|已删除|走丢|丢失|不见了"
)
_SUGGESTIONS = re.compile(
    r"(?:may|might) (?:also )?(?:like|be interested|enjoy)|try (?:one of )?these|suggest|random"
    r"|猜你|[你您]可能|随机|随便看看|为[你您]推荐"
)
# The page's own wording, which an address may happen to share.
_WORDING = re.compile(
    r"[a-z]{1,2}|404|the|this|that|you|your|our|not|was|for|and|pages?|found|error|sorry|home|back"
    r"|search|site|find|try|url|file|页面|首页"
)
_LONG_TOKEN = re.compile(
    r"(?<![a-z0-9])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?=[a-z]*+\d)(?=\d*+[a-z])[a-z0-9]{12,})"
)
# Beside a message that says "not found", these are references and times, not models and prices.
_DIAGNOSTICS = re.compile(
    r"(?<![a-z0-9])(?:\d++(?:[-/.:年月]\d++)+|(?=[a-z]*+\d)[a-z0-9]{4,}|[a-f]{6,})"
)
_SESSION = re.compile(r"(?:sid|sessid|sessionid|token|nonce|formhash)=\w+")
_NOT_WORDS = re.compile(r"[\W_]+")
_MOST_ECHOES = 50
_LONGEST_NOTICE = 200


def soft_404_signature(body: bytes, url: str, headers: Mapping[str, str]) -> int:
    """Equal for the answers to any two addresses that do not exist, and for no real page."""
    encoding = page_encoding(body, url, headers)
    content = read_content(body, encoding, links=True)
    title = "".join(_TITLE.extract(body, encoding)[0][:1])
    text = steady_text(title + BLOCK + content.text).lower()
    addresses, parts = _echoes(url, encoding)
    text = _without(addresses, text)
    if _SAYS_MISSING.search(text):
        text = _DIAGNOSTICS.sub("", _LONG_TOKEN.sub("", _without(parts, text)))
    else:
        # With no message to go by, a list differs from the next only in its links and numbers.
        text = _without({part for part in parts if not part.isdigit()}, text)
        shown = [source.steady for source in read_sources(content.media) if not source.is_teaser]
        links = _without(addresses, " ".join(_own_links(content)).lower())
        text = _LONG_TOKEN.sub("", text) + _SESSION.sub("", links) + "".join(shown)
    return hash64(_NOT_WORDS.sub("", text).encode())


def says_missing(body: bytes) -> bool:
    """Whether a rendered page holds little but a message that something was not found."""
    content = read_content(body, "UTF-8")
    return content.length < _LONGEST_NOTICE and bool(_SAYS_MISSING.search(content.text.lower()))


def _own_links(content: Content) -> list[str]:
    """The addresses that the content links to, up to where suggestions begin."""
    text = content.text.lower()
    offer = _SUGGESTIONS.search(text)
    tags = content.links[: text.count(LINK, 0, offer.start())] if offer else content.links
    return _HREFS.extract("".join(f"<area {tag}>" for tag in tags))[0]


def _echoes(url: str, encoding: str) -> tuple[set[str], set[str]]:
    """The ways a page may repeat the address that was asked: whole, and in parts."""
    split = urlsplit(url)
    target = split.path + (f"?{split.query}" if split.query else "")
    spellings = {target, unquote_plus(target)}
    for charset in ("utf-8", "latin-1", encoding):
        with suppress(LookupError):
            spellings.add(unquote(target, charset))
    addresses, parts = set(), set()
    for spelling in spellings:
        path = spelling.partition("?")[0]
        for whole in (spelling, path, f"{split.scheme}://{split.netloc}{spelling}"):
            addresses |= {whole, quote(whole), quote(whole, safe="")}
        for separators in (r"[/?&=]", r"[/?&=.]", r"[/?&=.\s_+-]"):
            parts.update(re.split(separators, spelling.lower())[:_MOST_ECHOES])
    return (
        {address.lower() for address in addresses},
        {part for part in parts if part and not _WORDING.fullmatch(part)},
    )


def _without(echoes: set[str], text: str) -> str:
    for echo in sorted(echoes, key=lambda echo: (-len(echo), echo)):
        if echo in text:
            before = "(?<![a-z0-9])" if echo[0].isalnum() else ""
            text = re.sub(f"{before}{re.escape(echo)}(?![a-z0-9])", " ", text)
    return text
