"""Google's extensions: images, videos, language alternates and news."""

import heapq
from collections.abc import Iterable

from crawler.exporters.entry import Entry, Extras, News, Video
from crawler.exporters.markup import element, escape, format_time, legible
from crawler.exporters.profiles import (
    MAX_IMAGES,
    MAX_NEWS_AGE,
    MAX_NEWS_URLS,
    MAX_VIDEO_DESCRIPTION,
    MAX_VIDEO_SECONDS,
    Profile,
)

PREFIXES = ("xhtml", "image", "video")


def extras_markup(extras: Extras, profile: Profile) -> str:
    alternates = (
        f'<xhtml:link rel="alternate" hreflang="{escape(legible(code))}"'
        f' href="{escape(legible(url))}"/>'
        for code, url in sorted(extras.get("alternates", {}).items())
    )
    images = (
        f"<image:image>{element('image:loc', url)}</image:image>"
        for url in list(dict.fromkeys(extras.get("images", ())))[:MAX_IMAGES]
    )
    videos = (_video_markup(video, profile) for video in extras.get("videos", ()))
    return "".join([*alternates, *images, *videos])


def _video_markup(video: Video, profile: Profile) -> str:
    """Empty where a required field is: Google reports such an entry as an error."""
    required = {
        "thumbnail_loc": video["thumbnail"],
        "title": legible(video["title"]),
        "description": legible(video["description"])[:MAX_VIDEO_DESCRIPTION],
    }
    addresses = {"content_loc": video.get("content", ""), "player_loc": video.get("player", "")}
    if not all(required.values()) or not any(addresses.values()):
        return ""
    fields = required | addresses
    if 1 <= video.get("duration", 0) <= MAX_VIDEO_SECONDS:
        fields["duration"] = str(video["duration"])
    if published := video.get("published"):
        fields["publication_date"] = format_time(published, profile)
    children = "".join(element(f"video:{name}", text) for name, text in fields.items() if text)
    return f"<video:video>{children}</video:video>"


class NewsDesk:
    """Keeps the newest stories of the last two days, out of a stream of any length."""

    def __init__(self, publication: str, profile: Profile, now: float) -> None:
        self._publication = publication
        self._profile = profile
        self._oldest = now - MAX_NEWS_AGE
        self._stories: list[tuple[int, str, str]] = []

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            news = entry.extras.get("news") if entry.extras else None
            if news and news["published"] >= self._oldest and legible(news["title"]):
                full = len(self._stories) == MAX_NEWS_URLS
                push = heapq.heappushpop if full else heapq.heappush
                push(self._stories, (news["published"], entry.url, self._markup(news)))

    def records(self) -> list[str]:
        return [
            f"<url><loc>{escape(url)}</loc>{markup}</url>\n"
            for _published, url, markup in sorted(self._stories, reverse=True)
        ]

    def _markup(self, news: News) -> str:
        return (
            "<news:news><news:publication>"
            + element("news:name", self._publication)
            + element("news:language", news["language"].lower())
            + "</news:publication>"
            + element("news:publication_date", format_time(news["published"], self._profile))
            + element("news:title", news["title"])
            + "</news:news>"
        )
