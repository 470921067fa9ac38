"""Page ids by raw href. Most links on a page were seen before, and are dropped unparsed."""

from collections.abc import Mapping

from crawler.page.model import Page
from crawler.urls.resolve import depends_on_base, resolve
from crawler.urls.rules import UrlRules

_ELSEWHERE = 0
_MOST_HREFS = 150_000
_LONGEST_HREF = 300


class LinkCache:
    def __init__(self, origin: str, rules: UrlRules) -> None:
        self._origin = origin
        self._root = origin + "/"
        self._adopt = rules.adopt
        self._everywhere: dict[str, int] = {}
        """Hrefs that mean the same on every page of the origin. A page's own path is one."""
        self._by_folder: dict[tuple[str, str], dict[str, int]] = {}
        self._in_folders = 0

    def split(self, page: Page) -> tuple[set[int], list[str]]:
        """The page's links in the site: the ids that are remembered, and the URLs of the rest."""
        base, encoding = page.base, page.encoding
        at_home = base.startswith(self._root)
        everywhere = self._everywhere if at_home else {}
        found = list(map(everywhere.get, page.hrefs))
        ids = {*found, None}
        urls: dict[str, None] = {}
        if misses := [href for href, id in zip(page.hrefs, found, strict=True) if id is None]:
            folder = base.partition("?")[0].rpartition("/")[0]
            nearby = self._by_folder.setdefault((folder, encoding), {})
            self._in_folders -= len(nearby) - 1
            for href in misses:
                if "#" in href:
                    href = href.partition("#")[0]
                    if not href:
                        continue
                memory = nearby if depends_on_base(href) else everywhere
                if (id := memory.get(href)) is None:
                    url = resolve(href, base, encoding)
                    url = url and self._adopt(url)
                    id = self._everywhere.get(self._key(url)) if url else _ELSEWHERE
                    if url and id is None:
                        urls[url] = None
                    elif id is not None and _is_reusable(href):
                        memory[href] = id
                ids.add(id)
            self._in_folders += len(nearby)
            self._keep_bounded()
        ids -= {None, _ELSEWHERE}
        return ids, list(urls)  # type: ignore[return-value]

    def urls(self, page: Page) -> list[str]:
        """All of the page's links in the site, the slow way."""
        resolved = (resolve(href, page.base, page.encoding) for href in dict.fromkeys(page.hrefs))
        adopted = (self._adopt(url) for url in resolved if url)
        return list(dict.fromkeys(filter(None, adopted)))

    def remember(self, ids_by_url: Mapping[str, int]) -> None:
        """Only for ids that are committed."""
        self._everywhere.update(
            (self._key(url), id) for url, id in ids_by_url.items() if len(url) <= _LONGEST_HREF
        )

    def clear(self) -> None:
        self._everywhere.clear()
        self._by_folder.clear()
        self._in_folders = 0

    def _key(self, url: str) -> str:
        """The URL as an href that resolves to it on any page of the origin."""
        path = url[len(self._origin) :]
        return path if url.startswith(self._root) and not path.startswith("//") else url

    def _keep_bounded(self) -> None:
        if self._in_folders > _MOST_HREFS // 3:
            self._by_folder.clear()
            self._in_folders = 0
        if len(self._everywhere) > _MOST_HREFS:
            self.clear()


def _is_reusable(href: str) -> bool:
    """False for `?page=2` and the like, which depend on more of the base than its folder."""
    path = href.partition("?")[0]
    return len(href) <= _LONGEST_HREF and path.strip() != "" and not path.rstrip().endswith(":")
