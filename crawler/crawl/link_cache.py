"""Page ids by raw href. Most links on a page were seen before, and are dropped unparsed."""

import re
from array import array
from collections.abc import Mapping
from functools import lru_cache

from crawler.page.model import Page
from crawler.urls.resolve import depends_on_base, resolve
from crawler.urls.rules import UrlRules

_ELSEWHERE = 0
_MOST_RECENT = 60_000
_OLDER_SLOTS = 1 << 22
_LONGEST_HREF = 300
_ORDINARY = re.compile(r"(?:\./)?((?:\.\./)*)(?=[\w%-][^:]*\Z)")
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


class _Memory:
    """Recent hrefs in a dictionary. On a large site the older ones are kept by their hash, in a
    table of fixed size where each takes the place of whatever was there."""

    def __init__(self) -> None:
        self.recent: dict[str, int] = {}
        self._hashes, self._ids = array("q"), array("I")

    def get(self, href: str) -> int | None:
        id = self.recent.get(href)
        if id is None and self._ids:
            number = hash(href)
            if self._hashes[slot := number % _OLDER_SLOTS] == number:
                self.put(href, id := self._ids[slot])
        return id

    def put(self, href: str, id: int) -> None:
        if len(self.recent) >= _MOST_RECENT:
            self._age()
        if len(href) <= _LONGEST_HREF:
            self.recent[href] = id

    def _age(self) -> None:
        if not self._ids:
            # No hash is -1.
            self._hashes, self._ids = (
                array("q", [-1]) * _OLDER_SLOTS,
                array("I", [0]) * _OLDER_SLOTS,
            )
        hashes, ids = self._hashes, self._ids
        for number, id in zip(map(hash, self.recent), self.recent.values(), strict=True):
            slot = number % _OLDER_SLOTS
            hashes[slot], ids[slot] = number, id
        self.recent.clear()


class LinkCache:
    def __init__(self, origin: str, rules: UrlRules) -> None:
        self._origin = origin
        self._root = origin + "/"
        self._normalise = rules.normalise
        self._learned, self._version = rules.learned, rules.learned.version
        self._memory = _Memory()
        """Of hrefs that mean the same on every page of the origin. A page's own path is one."""

    def split(self, page: Page) -> tuple[set[int], list[str]]:
        """The page's links in the site: the ids that are remembered, and the URLs of the rest."""
        if self._version != self._learned.version:
            self._version = self._learned.version
            self.clear()
        path, hrefs = self._key(page.base), page.hrefs
        memory = self._memory if path.startswith("/") else _Memory()
        found = list(map(memory.recent.get, hrefs))
        ids = set(found)
        urls: dict[str, None] = {}
        if None in ids:
            folders = _folders(path.partition("?")[0].rpartition("/")[0])
            for href in [href for href, id in zip(hrefs, found, strict=True) if id is None]:
                key = href if href[:1] == "/" and "#" not in href else _from_root(href, folders)
                if (id := memory.get(key)) is None:
                    is_no_page = href.startswith(_NO_PAGE)
                    url = None if is_no_page else self._in_site(href, page)
                    id = self._memory.get(self._key(url)) if url else _ELSEWHERE
                    if url and id is None:
                        urls[url] = None
                    elif id is not None and (is_no_page or not depends_on_base(key)):
                        memory.put(key, id)
                ids.add(id)
        ids -= {None, _ELSEWHERE}
        return ids, list(urls)  # type: ignore[return-value]

    def urls(self, page: Page) -> list[str]:
        """All of the page's links in the site, the slow way."""
        urls = (self._in_site(href, page) for href in dict.fromkeys(page.hrefs))
        return list(dict.fromkeys(filter(None, urls)))

    def remember(self, ids_by_url: Mapping[str, int]) -> None:
        """Only for ids that are committed."""
        for url, id in ids_by_url.items():
            self._memory.put(self._key(url), id)

    def clear(self) -> None:
        self._memory = _Memory()

    def _in_site(self, href: str, page: Page) -> str | None:
        url = resolve(href, page.base, page.encoding)
        return url and self._normalise(url)

    def _key(self, url: str) -> str:
        """The URL as an href that resolves to it on any page of the origin."""
        path = url[len(self._origin) :]
        return path if url.startswith(self._root) and not path.startswith("//") else url


def _from_root(href: str, folders: list[str]) -> str:
    """An href that leads where this one does: without its fragment, and from the root if it can."""
    key = href.partition("#")[0]
    if key[-1:] <= " ":  # Browsers trim a space at the end, but not before a fragment.
        key = href
    if relative := _ORDINARY.match(key):
        return folders[min(len(relative[1]) // 3, len(folders) - 1)] + key[relative.end() :]
    return key


@lru_cache(maxsize=256)
def _folders(folder: str) -> list[str]:
    """`/a/b` gives `/a/b/`, `/a/` and `/`: what a relative href's leading dots can stand for."""
    return [folder[: slash.start()] + "/" for slash in re.finditer("/", folder + "/")][::-1]
