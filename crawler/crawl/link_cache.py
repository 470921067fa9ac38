"""Page ids by raw href. Most links on a page were seen before, and are dropped unparsed."""

import re
from array import array
from collections.abc import Mapping
from functools import lru_cache
from itertools import compress, repeat
from operator import is_

from crawler.page.model import Page
from crawler.urls.resolve import depends_on_base, resolve
from crawler.urls.rules import UrlRules

_ELSEWHERE = 0
_MOST_RECENT = 60_000
_OLDER_SLOTS = 1 << 22
_LONGEST_HREF = 300
_ORDINARY = re.compile(r"(?:\./)?((?:\.\./)*)(?=[\w%-][^:]*\Z)")
# A path and query that a browser would leave as they are.
_is_resolved = re.compile(
    r"(?!//)(?:/(?!\.)[\w.~,=+-]*+)++(?:\?(?:[\w.~,=+&/:-]++|%[0-9A-Fa-f]{2})*+)?", re.ASCII
).fullmatch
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
    """A key is an href that means the same on every page of the origin, such as a page's path."""

    def __init__(self, origin: str, rules: UrlRules) -> None:
        self._origin = origin
        self._root = origin + "/"
        self._normalise, self._learned = rules.normalise, rules.learned
        self.clear()

    def clear(self) -> None:
        self._version = self._learned.version
        self._memory = _Memory()
        self._unstored: dict[str, str] = {}
        """By key, the URLs that were spelled otherwise and have no id yet."""
        self._relative: dict[str, dict[str, int]] = {}
        """By folder, the hrefs that are no keys."""
        self._relative_count = 0

    def split(self, page: Page) -> tuple[set[int], list[str]]:
        """The page's links in the site: the ids that are remembered, and the URLs of the rest."""
        if self._version != self._learned.version:
            self.clear()
        path, hrefs = self._key(page.base), page.hrefs
        if not path.startswith("/"):
            return set(), self.urls(page)
        found = list(map(self._memory.recent.get, hrefs))
        ids, urls = set(found), []
        if None in ids:
            if self._relative_count > _MOST_RECENT:
                self._relative, self._relative_count = {}, 0
            folder = path.partition("?")[0].rpartition("/")[0]
            relative = self._relative.get(folder) or {}
            size = len(relative)
            unknown = _missing(hrefs, found)
            if relative:
                found = list(map(relative.get, unknown))
                ids.update(found)
                unknown = _missing(unknown, found)
            urls = self._look_up(unknown, page, _folders(folder), ids, relative)
            if len(relative) > size:
                self._relative[folder] = relative
                self._relative_count += len(relative) - size
        ids -= {None, _ELSEWHERE}
        return ids, urls  # type: ignore[return-value]

    def _look_up(
        self,
        hrefs: list[str],
        page: Page,
        folders: list[str],
        ids: set[int | None],
        relative: dict[str, int],
    ) -> list[str]:
        """Adds to `ids` and `relative`, and returns the URLs whose ids are not known."""
        memory, origin, root, unstored = self._memory, self._origin, self._root, self._unstored
        urls: dict[str, None] = {}
        for href in dict.fromkeys(hrefs):
            if href[:1] == "/" and "#" not in href:
                key = href
            else:
                key = _from_root(href, folders)
                if key.startswith(root):
                    key = self._key(key)
            if (id := memory.get(key)) is None:
                if href.startswith(_NO_PAGE):
                    memory.put(href, _ELSEWHERE)
                    continue
                url = unstored.get(key) or (
                    self._normalise(origin + key)
                    if _is_resolved(key)
                    else self._in_site(href, page)
                )
                if url is None:
                    id = _ELSEWHERE
                elif (own_key := self._key(url)) == key:
                    urls[url] = None
                    continue
                elif (id := memory.get(own_key)) is None:
                    urls[url] = None
                    if not depends_on_base(key):
                        unstored[key] = url
                    continue
                if depends_on_base(key):
                    ids.add(id)
                    continue
                memory.put(key, id)
            ids.add(id)
            if key is not href and len(href) <= _LONGEST_HREF:
                relative[href] = id
        return list(urls)

    def urls(self, page: Page) -> list[str]:
        """All of the page's links in the site, the slow way."""
        urls = (self._in_site(href, page) for href in dict.fromkeys(page.hrefs))
        return list(dict.fromkeys(filter(None, urls)))

    def remember(self, ids_by_url: Mapping[str, int]) -> None:
        """Only for ids that are committed."""
        for url, id in ids_by_url.items():
            self._memory.put(self._key(url), id)
        for key, url in self._unstored.items():
            if url in ids_by_url:
                self._memory.put(key, ids_by_url[url])
        self._unstored.clear()

    def _in_site(self, href: str, page: Page) -> str | None:
        url = resolve(href, page.base, page.encoding)
        return url and self._normalise(url)

    def _key(self, url: str) -> str:
        """The URL as an href that resolves to it on any page of the origin."""
        path = url[len(self._origin) :]
        return path if url.startswith(self._root) and not path.startswith("//") else url


def _missing(hrefs: list[str], ids: list[int | None]) -> list[str]:
    """The hrefs that have no id, found without a loop in Python."""
    return [*compress(hrefs, map(is_, ids, repeat(None)))]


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
