"""Google's extensions: images, videos and language alternates."""

from crawler.exporters.entry import Extras, Video
from crawler.exporters.markup import element, escape, format_time, legible
from crawler.exporters.profiles import (
    MAX_IMAGES,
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
