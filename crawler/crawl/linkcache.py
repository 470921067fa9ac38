"""Page ids by raw href. Most links on a page were seen before, and are dropped unparsed."""

import re
from collections.abc import Mapping
from functools import lru_cache

from crawler.page.model import Page
from crawler.urls.resolve import depends_on_base, resolve
from crawler.urls.rules import UrlRules

_ELSEWHERE = 0
_MOST_HREFS = 150_000
_LONGEST_HREF = 300
_ORDINARY = re.compile(r"(?:\./)?((?:\.\./)*)(?=[\w%-][^:]*\Z)")
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


class LinkCache:
    def __init__(self, origin: str, rules: UrlRules) -> None:
        self._origin = origin
        self._root = origin + "/"
        self._adopt = rules.adopt
        self._ids: dict[str, int] = {}
        """By hrefs that mean the same on every page of the origin. A page's own path is one."""

    def split(self, page: Page) -> tuple[set[int], list[str]]:
        """The page's links in the site: the ids that are remembered, and the URLs of the rest."""
        base, hrefs = page.base, page.hrefs
        path = self._key(base)
        known = self._ids if path is not base else {}
        found = list(map(known.get, hrefs))
        ids = set(found)
        urls: dict[str, None] = {}
        if None in ids:
            folders = _folders(path.partition("?")[0].rpartition("/")[0])
            for href in [href for href, id in zip(hrefs, found, strict=True) if id is None]:
                key = href.partition("#")[0]
                if key[-1:] <= " ":  # Browsers trim a space at the end, but not before a fragment.
                    key = href
                if relative := _ORDINARY.match(key):
                    steps_up = min(len(relative[1]) // 3, len(folders) - 1)
                    key = folders[steps_up] + key[relative.end() :]
                if (id := known.get(key)) is None:
                    is_no_page = href.startswith(_NO_PAGE)
                    url = None if is_no_page else self._in_site(href, page)
                    id = self._ids.get(self._key(url)) if url else _ELSEWHERE
                    if url and id is None:
                        urls[url] = None
                    elif id is not None and (is_no_page or not depends_on_base(key)):
                        self._keep(known, key, id)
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
            self._keep(self._ids, self._key(url), id)

    def clear(self) -> None:
        self._ids.clear()

    def _in_site(self, href: str, page: Page) -> str | None:
        url = resolve(href, page.base, page.encoding)
        return url and self._adopt(url)

    def _key(self, url: str) -> str:
        """The URL as an href that resolves to it on any page of the origin."""
        path = url[len(self._origin) :]
        return path if url.startswith(self._root) and not path.startswith("//") else url

    @staticmethod
    def _keep(known: dict[str, int], href: str, id: int) -> None:
        if len(known) >= _MOST_HREFS:
            known.clear()
        if len(href) <= _LONGEST_HREF:
            known[href] = id


@lru_cache(maxsize=256)
def _folders(folder: str) -> list[str]:
    """`/a/b` gives `/a/b/`, `/a/` and `/`: what a relative href's leading dots can stand for."""
    return [folder[: slash.start()] + "/" for slash in re.finditer("/", folder + "/")][::-1]
