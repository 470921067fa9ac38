"""Telling the first pages of lists, where news appears, from their later pages and articles."""

import re
from collections import Counter
from collections.abc import Collection

from crawler.store import pages
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.link_depths import HUB_FANOUT
from crawler.store.pages import Seeded

_MENU_PAGES = 30
_DEEPEST_LIST = 4
_MOST_GUESSES = 50
_LARGE_FAMILY = 100
_LATER_PAGE = re.compile(
    r"(?:[/?&_-](?:page[ds]?|pageno|pn|pg|start|offset)[/=_-]?|(?:list|index)(?:[_-]\d+)?[_-])"
    r"(?!0*[01](?!\d))\d+(?:/|\.\w+|&.*)?$",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:[_-]1)?\.\w+$")
_NUMBER = re.compile(r"\d+")
_NAME = re.compile(r"(?<=[/=])[^/=.]++(?=(?:/|\.\w+)?$)")

_PLACED = (
    "FROM pages JOIN link_depths ON link_depths.page_id = id"
    " LEFT JOIN answers ON answers.page_id = id"
)
# A quarantined answer may be a bad night's, so it rules nothing out.
_MAY_BE_LIST = "(quarantined = 1 OR (fingerprint IS NOT NULL AND barren IS NULL))"
# Some themes call every page an article, but they date only the real ones.
_IS_ARTICLE = "article = 1 AND published IS NOT NULL"


def first_pages(db: Database, checked_before: float, news_since: int, most: int) -> list[int]:
    """Pages that lately showed news, then lists by depth, then a few that only may be lists."""
    # A menu page may be a list whose items are all on the start page too, so the menu's largest
    # pages count as well.
    rows = db.rows(
        f"SELECT id, url, depth, yielded_at > ?, length(targets) / 4, {_IS_ARTICLE} {_PLACED}"
        f" LEFT JOIN links ON links.page_id = id WHERE checked_at < ? AND {_MAY_BE_LIST}"
        f" AND seeded <> {Seeded.START}"
        " AND (yielded_at > ? OR (fanout >= ? AND depth <= ?) OR id IN"
        "  (SELECT page_id FROM link_depths LEFT JOIN links USING (page_id) WHERE depth = 1"
        "   ORDER BY coalesce(length(targets), 0) DESC, page_id LIMIT ?))"
        " ORDER BY coalesce(depth, ?), CASE WHEN fanout >= ? THEN 0 ELSE 1 END,"
        f" checked_run, {pages.SCATTERED}",
        *(news_since, checked_before, news_since, HUB_FANOUT, _DEEPEST_LIST, _MENU_PAGES),
        *(_DEEPEST_LIST, HUB_FANOUT),
    )
    articles = _families_of_articles(db, {_family(url) for _, url, *_ in rows})
    proven, lists, guesses = [], [], []
    for id, url, depth, has_yielded, links, is_article in rows:
        is_later = _LATER_PAGE.search(url)
        if has_yielded:
            proven.append(id)
        elif not (is_later or is_article) and _family(url) not in articles:
            lists.append(id)
        elif (links or 0) > HUB_FANOUT and (depth == 1 or not is_later):
            # In a menu, list-7.html may be section 7.
            guesses.append(id)
    return (proven + lists + guesses[: min(most // 3, _MOST_GUESSES)])[:most]


def next_pages(db: Database, page_id: int, link_ids: Collection[int], run_id: int) -> list[int]:
    """The linked pages that may go on with this list and are still unread, likeliest first."""
    own = db.value("SELECT url FROM pages WHERE id = ?", page_id)
    stem = _ENDING.sub("", _LATER_PAGE.sub("", own))
    rows = db.rows(
        f"SELECT id, url, fanout, {_IS_ARTICLE} {_PLACED} WHERE id {db.among} AND {_MAY_BE_LIST}"
        " AND checked_run <> ? AND NOT EXISTS"
        f" (SELECT 1 FROM frontier WHERE frontier.page_id = id AND rank < {Rank.NEW})",
        *(db.numbers(link_ids), run_id),
    )
    ranked = sorted(
        (not is_later, not url.startswith(stem), len(url), url, id)
        for id, url, fanout, is_article in rows
        if (is_later := _LATER_PAGE.search(url)) or (fanout >= HUB_FANOUT and not is_article)
    )
    return [id for is_other, *_, id in ranked if is_other == ranked[0][0]]


def _family(url: str) -> str:
    return _NUMBER.sub("0", _NAME.sub("*", url, count=1))


def _families_of_articles(db: Database, families: Collection[str]) -> set[str]:
    """An article with related links leads to new pages too, but most of its kind do not."""
    members: Counter[str] = Counter()
    leading: Counter[str] = Counter()
    for url, fanout in db.stream("SELECT url, fanout FROM pages JOIN link_depths ON page_id = id"):
        if (family := _family(url)) in families:
            members[family] += 1
            leading[family] += fanout >= HUB_FANOUT
    return {
        family
        for family, count in members.items()
        if count >= _LARGE_FAMILY and 2 * leading[family] < count
    }
