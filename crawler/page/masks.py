"""Takes out of a short text what does not make a page new. Stored state depends on the results.

These word lists serve a page that is seen alone. Where there is a site, `crawler.site` learns the
rest.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote_plus

from crawler.urls.site import target_of

LONGEST = 160
"""A longer text is prose, and everything in it counts."""

_COUNTED = (
    r"(?:阅读|閱讀|浏览|瀏覽|点击|點擊|查看|访问|人气|热度|播放|下载次数|评论|評論|回复|点赞|收藏|在线)"
    r"(?:量|数|數|次数|人数)?|\b(?:views?|hits|visits|comments?|replies|likes?|downloads)\b"
)
_COUNT = r"\d[\d,.]*+[kw万]?\+?"
# The next two open with what a match can start with, or each branch is tried at each character.
_COUNTER = re.compile(
    r"(?=[\d©acdhijlnrtv阅閱浏瀏点點查访人热播下评評回收在第已半刚昨前今当现耗用时])(?:"
    rf"(?:{_COUNTED})[\s:：(（]*+{_COUNT}(?!\s*+[本篇年月个])"
    rf"|(?<![\d,.]){_COUNT}\s*+(?:[次人条个]\s*+)*(?:{_COUNTED})"
    r"|(?:viewed|read) \d+ times|no comments|第\s*\d+\s*位访客|已运行[\s\d天时分秒]++"
    r"|(?:(?<!\d)\d++|半|\ban?)\s*+(?:秒|分钟|小时|天|周|个月|年)前|刚刚|[昨前今]天(?=\s*\d)"
    r"|(?:(?<!\d)\d++|\ban?) (?:sec|min|hour|day|week|month|year)\w*+ ago|just now"
    r"|(?:当前时间|现在是|今天是|today is).*"
    r"|(?:\bin|耗时|用时|时间)\W{0,3}\d++\.\d++\s*+(?:ms\b|s\b|sec|秒|毫秒)"
    r"|(?<!\d)\d++ (?:quer|ms\b)"
    r"|(?:©|copyright)[^\d]{0,12}[\d\s–-]{4,11})"
)
_COUNTER_LABEL = re.compile(rf"(?:{_COUNTED})[\s:：(（]*\Z")
_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
_DATES_AND_TOKENS = re.compile(
    r"(?=[\da-z〇零一二三四五六七八九十正冬腊星周初廿])(?!(?<=[a-z])[a-z])(?:"
    r"(?<!\d)(?:(?<!\d[-/])\d{1,4}(?:[-/]\d{1,4}){1,2}(?![-/]?\d)"
    r"|\d{1,4}(?:\.\d{1,4}){2}|\d\d?(?::\d\d){1,2}|(?:19|20)\d\d(?!\d))"
    r"|(?:(?<!\d)\d++|[〇零一二三四五六七八九十正冬腊]{1,4})\s*+[年月日号周]|(?:星期|周)[一二三四五六日天]"
    r"|[初廿][一二三四五六七八九十]"
    rf"|\b(?:{_MONTHS}|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|mon|tue|wed|thu|fri|sat|sun|[ap]m)\b"
    r"|(?<![a-z0-9])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?=[a-z]*+\d)(?=\d*+[a-z])[a-z0-9]{12,}+|(?=\d*+[a-f])(?=[a-f]*+\d)[0-9a-f]{8,}+"
    r"|\d{1,3}(?:\.\d{1,3}){3}))"
)
_NUMBER = re.compile(r"\d++(?:[.,]\d++)?")
_SMALL_NUMBER = re.compile(r"(?<![a-z\d.,¥￥$€£])\d{1,4}+(?![.,]?\d|\s?元|[a-z])")
_DAY_GRID = re.compile(r"(?<!\d)2\D+3\D+4\D+5\D.*\D26\D+27\D+28(?!\d)", re.DOTALL)
_FEW_NUMBERS = 2
_NOT_WORDS = re.compile(r"[\W_]+")
_PRICE = re.compile(r"[¥￥$€£]\s*\d|\d\s*(?:万?元|€)|(?:价格?|price)\W{0,3}\d")
_PARTS = re.compile(r"[/?&=;]")
_WORDS = re.compile(r"[\s_+.,-]+")
_TITLE_PARTS = re.compile(r"\s[-–—]\s|[|_»·]|(?<![a-z0-9])-|-(?![a-z0-9])")
_MOST_ECHOES = 24


@lru_cache(maxsize=8192)
def steady(text: str) -> str:
    """In lower case, without counters and clocks."""
    return _COUNTER.sub("", text.lower())


def is_counter_label(text: str) -> bool:
    return _ends_with_counted(text[-20:])


@lru_cache(maxsize=4096)
def _ends_with_counted(text: str) -> bool:
    return bool(_COUNTER_LABEL.search(text.lower()))


def has_price(text: str) -> bool:
    return bool(_PRICE.search(text))


def undated(text: str) -> str:
    return _DATES_AND_TOKENS.sub(" ", text)


def without_dates(text: str) -> str:
    """`text` is steady. A page number or a total goes too, but a row of figures stays."""
    text = undated(text)
    numbers = len(_NUMBER.findall(text))
    if 0 < numbers <= _FEW_NUMBERS or (numbers >= 28 and _DAY_GRID.search(text[:600])):
        return _SMALL_NUMBER.sub(" ", text)
    return text


def words_of(text: str) -> str:
    return _NOT_WORDS.sub("", text)


def address_echoes(url: str, encoding: str) -> list[str]:
    """The ways in which a page may repeat its own address, longest first."""
    target = target_of(url).lower()
    spellings = {target}
    if "%" in target or "+" in target:
        for charset in {"UTF-8", encoding}:
            with suppress(LookupError):
                spellings.add(unquote_plus(target, charset).lower())
    parts = [part for spelling in spellings for part in _PARTS.split(spelling)[-_MOST_ECHOES:]]
    words = [word for part in parts for word in _WORDS.split(part)[:_MOST_ECHOES]]
    return _longest_first([url.lower(), *spellings, *parts, *words])


def title_echoes(title: str) -> list[str]:
    """Headings and breadcrumbs repeat the parts of the title."""
    return _longest_first(map(str.strip, _TITLE_PARTS.split(steady(title))[:_MOST_ECHOES]))


def without_echoes(text: str, echoes: Iterable[str]) -> str:
    for echo in echoes:
        if echo in text:
            text = _without(echo, text)
    return text


def _without(echo: str, text: str) -> str:
    """Not from inside a longer word or number."""
    first, *rest = text.split(echo)
    for piece in rest:
        is_inside = _joins(first[-1:], echo[0]) or _joins(echo[-1], piece[:1])
        first += (echo if is_inside else " ") + piece
    return first


def _joins(left: str, right: str) -> bool:
    return bool(left and right) and (left + right).isascii() and (left + right).isalnum()


def _longest_first(echoes: Iterable[str]) -> list[str]:
    wanted = {echo for echo in echoes if len(echo) > 2 or not echo.isascii() or echo.isdigit()}
    return sorted(sorted(wanted), key=len, reverse=True)
