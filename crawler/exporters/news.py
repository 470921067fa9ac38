"""Google's news sitemap: the newest articles of the last two days."""

import heapq
import time
from collections.abc import Mapping, Sequence
from typing import ClassVar

from crawler.exporters.entry import Entry, News
from crawler.exporters.markup import element, escape, format_time, frame, legible
from crawler.exporters.profiles import MAX_NEWS_AGE, MAX_NEWS_URLS
from crawler.exporters.writer import Export


class NewsWriter:
    kinds: ClassVar[Mapping[str, str | None]] = {"news": None}

    def __init__(self, export: Export) -> None:
        self._export = export
        self._oldest = time.time() - MAX_NEWS_AGE
        self._stories: list[tuple[int, str, str]] = []

    @staticmethod
    def is_wanted(export: Export) -> bool:
        return export.profile.takes_extensions and bool(export.option("news"))

    def add(self, entries: Sequence[Entry]) -> None:
        profile = self._export.profile
        for entry in entries:
            news = entry.extras.get("news") if entry.extras else None
            if (
                news
                and news.get("published", 0) >= self._oldest
                and legible(news["title"])
                and profile.loc_length(entry.url) <= profile.max_loc
            ):
                full = len(self._stories) == MAX_NEWS_URLS
                push = heapq.heappushpop if full else heapq.heappush
                push(self._stories, (news["published"], entry.url, self._markup(news)))

    def close(self) -> None:
        export = self._export
        files = export.series("sitemap-news", export.xml_suffix, "news", frame("urlset", ["news"]))
        # On a quiet day Google takes an empty file, and reports a missing one as an error.
        files.open()
        files.add(
            [
                f"<url><loc>{escape(url)}</loc>{markup}</url>\n"
                for _published, url, markup in sorted(self._stories, reverse=True)
            ]
        )
        files.close()

    def _markup(self, news: News) -> str:
        return (
            "<news:news><news:publication>"
            + element("news:name", self._export.option("news"))
            + element("news:language", news["language"].lower())
            + "</news:publication>"
            + element("news:publication_date", format_time(news["published"], self._export.profile))
            + element("news:title", news["title"])
            + "</news:news>"
        )
