"""Which of the addresses where a spider got 404 or 410 may go into a public file.

A scanner borrows a spider's name to guess at secrets and admin pages, and a real spider follows
private links that leaked. So an address passes only if it has the shape of a page of content.
"""

import logging
import re
from array import array
from collections.abc import Callable
from functools import cache, partial
from urllib.parse import unquote

from crawler.chunks import chunks
from crawler.hashing import url_key
from crawler.judge.url_filter import UrlFilter
from crawler.store import dead_links, visits
from crawler.store.database import Database
from crawler.store.visits import MissingUrl
from crawler.urls.site import target_of

logger = logging.getLogger(__name__)

_MOST_A_CRAWL = 1000
_MOST_DEAD_LINKS = 10_000

_NAME = r"[\w+,()（）《》“”，、：！？-]"
_PATH = re.compile(
    rf"(?:/(?!_){_NAME}+(?:\.(?:php|\d{_NAME}*)(?=/))?)*?"
    rf"(?:/|/(?!_){_NAME}+(?:\.(?:(?P<static>[sx]?html?)|(?P<script>php|aspx?|jsp)))?)"
)
_PARAM = re.compile(r"[a-z][a-z_]{0,15}=(?:(?P<number>\d{1,9})|[a-z][a-z_-]{0,19})")
_SECRET = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{16}|\b1\d{10}\b")
_BACK_ROOMS = re.compile(
    r"\w*admin\w*|manage\w*|houtai|dede|console|dashboard|cgi|wp|pma|actuator|swagger|druid|nacos"
    r"|api|vendor|plugins?|\w*editor|uploads?|install|setup|config\w*|backup|bak|debug|phpinfo"
    r"|\w*shell|cmd|eval|env|git|svn|sql|db|server|test|te?mp|private|internal|secret"
    r"|log[io]n|signin|register|o?auth|sso|password|reset|verify|confirm|activate|unsubscribe"
    r"|token|key|code|sign|invite|preview|drafts?|accounts?|my|me|user\w*|uid|members?|profile"
    r"|orders?|invoices?|pay|checkout|cart|e?mail|phone|author|readme|license|changelog"
)
_LEAST_WORDS_IN_A_TITLE = 4


def report_missing(db: Database, url_filter: UrlFilter) -> int:
    """Hand the next crawl some addresses to confirm, the most visited first. Return how many."""
    room = min(_MOST_A_CRAWL, _MOST_DEAD_LINKS - dead_links.count(db)) - visits.awaiting_crawl(db)
    if room <= 0:
        return 0
    listed_families = cache(partial(visits.listed_families, db))
    passed: set[str] = set()
    considered = array("q")
    for missing in visits.unreported_missing(db):
        considered.append(url_key(missing.url))
        is_page = _looks_like_a_page(missing, listed_families)
        if is_page and url_filter.refusal(missing.url) is None:
            passed.add(missing.url)
            if len(passed) == room:
                break
        else:
            logger.debug("Kept out of the dead links: %s", missing.url)
    with db.transaction():
        dead_links.report(db, sorted(passed))
        for keys in chunks(considered):
            visits.mark_reported(db, keys)
    return len(passed)


def _looks_like_a_page(missing: MissingUrl, listed_families: Callable[[], set[str]]) -> bool:
    path, mark, query = target_of(missing.url).lower().partition("?")
    text = unquote(path)
    path = unquote(path, "gb18030") if "\ufffd" in text else text
    shape = _PATH.fullmatch(path)
    params = [_PARAM.fullmatch(param) for param in query.split("&")] if mark else []
    if not shape or not all(params) or _SECRET.search(path):
        return False
    segments = [re.findall(r"[a-z]+", part) for part in [*path.split("/"), *query.split("&")]]
    # In a title such as how-to-reset-a-router, the word is only a subject.
    names = (words for words in segments if len(words) < _LEAST_WORDS_IN_A_TITLE)
    if any(_BACK_ROOMS.fullmatch(word) for words in names for word in words):
        return False
    if missing.verified or missing.was_a_page:
        return True
    # Only the client's word stands for the rest, and bare names are what scanners try.
    if params:
        return any(param and param["number"] for param in params)
    if shape["static"] or shape["script"]:
        return bool(shape["static"])
    is_title = any(len(words) >= 3 for words in segments) or not path.isascii()
    is_nested = "/" in path.strip("/")
    is_numbered = bool(re.search(r"[^/]/\d+(?:/|$)", path))
    return is_title or is_numbered or (is_nested and missing.family in listed_families())
