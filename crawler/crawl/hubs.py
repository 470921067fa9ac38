"""Telling the first pages of lists, where news appears, from their later pages and articles."""

import re
from collections import Counter
from collections.abc import Collection, Container

from crawler.site.families import family_of
from crawler.store import hubs
from crawler.store.database import Database
from crawler.store.hubs import HubCandidate
from crawler.store.link_depths import HUB_FANOUT

_MOST_GUESSES = 50
_LARGE_FAMILY = 100
_FANOUT_OF_A_LIST = 10
_LATER_PAGE = re.compile(
    r"(?:[/?&_-](?:page[ds]?|pageno|pn|pg|start|offset)[/=_-]?|(?:list|index)(?:[_-]\d+)?[_-])"
    r"(?!0*[01](?!\d))\d+(?:/|\.\w+|&.*)?$",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"[_-](?!0*[01](?!\d))\d+(?=(?:/|\.\w+)?$)")
_ENDING = re.compile(r"(?:[_-]1)?\.\w+$")


def first_pages(db: Database, checked_before: float, news_since: int, most: int) -> list[int]:
    """Pages that lately showed news, then lists by depth, then a few that only may be lists."""
    candidates = hubs.candidates(db, checked_before, news_since)
    articles = _families_of_articles(db, {family_of(page.url) for page in candidates})
    urls = {page.url for page in candidates}
    proven, lists, guesses = [], [], []
    for page in candidates:
        is_later = _is_later(page.url, urls)
        if (page.yielded_at or 0) > news_since:
            proven.append(page.id)
        elif (
            not (is_later or _is_article(page) or page.is_junk)
            and family_of(page.url) not in articles
        ):
            lists.append(page.id)
        elif page.links > HUB_FANOUT and (page.depth == 1 or not is_later):
            # In a menu, list-7.html may be section 7.
            guesses.append(page.id)
    return (proven + lists + guesses[: min(most // 3, _MOST_GUESSES)])[:most]


def next_pages(db: Database, page_id: int, link_ids: Collection[int], run_id: int) -> list[int]:
    """The linked pages that may go on with this list and are still unread, likeliest first."""
    own = hubs.url_of(db, page_id)
    first = {own, _PAGE_NUMBER.sub("", own)}
    stem = _ENDING.sub("", _LATER_PAGE.sub("", own))
    ranked = sorted(
        (not is_later, not page.url.startswith(stem), len(page.url), page.url, page.id)
        for page in hubs.unread(db, link_ids, run_id)
        if (is_later := _is_later(page.url, first))
        or (page.fanout >= HUB_FANOUT and not _is_article(page))
    )
    return [id for is_other, *_, id in ranked if is_other == ranked[0][0]]


def _is_article(page: HubCandidate) -> bool:
    """A list with an introduction reads like an article, but is the way to many pages."""
    return bool(page.is_article) and page.fanout < _FANOUT_OF_A_LIST


def _is_later(url: str, first_pages: Container[str]) -> bool:
    """By a pager's usual words, or as a list's address with a number, like `/?news_2/`."""
    unnumbered = _PAGE_NUMBER.sub("", url)
    return bool(_LATER_PAGE.search(url)) or (unnumbered != url and unnumbered in first_pages)


def _families_of_articles(db: Database, families: Collection[str]) -> set[str]:
    """An article with related links leads to new pages too, but most of its kind do not."""
    members: Counter[str] = Counter()
    leading: Counter[str] = Counter()
    for url, fanout in hubs.fanouts(db):
        if (family := family_of(url)) in families:
            members[family] += 1
            leading[family] += fanout >= HUB_FANOUT
    return {
        family
        for family, count in members.items()
        if count >= _LARGE_FAMILY and 2 * leading[family] < count
    }
