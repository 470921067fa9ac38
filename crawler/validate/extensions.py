"""The rules for Baidu's mobile tag, and for Google's images, videos, news and alternates."""

import re
import time

from crawler.exporters import profiles
from crawler.exporters.hreflang import is_hreflang
from crawler.exporters.profiles import NAMESPACES, Profile
from crawler.lists.markup import Element, line_of, local_name, written_name
from crawler.validate.addresses import check_spelling
from crawler.validate.fields import TIME_EXAMPLE, w3c_time
from crawler.validate.result import FileResult

_PREFIXES = {
    "mobile": "mobile",
    "image": "image",
    "video": "video",
    "news": "news",
    "link": "xhtml",
}
"""The usual prefix of each extension, by the name of its tag."""
_NEWS_LANGUAGE = re.compile(r"[a-z]{2,3}|zh-cn|zh-tw")
_SECONDS = re.compile(r"[0-9]{1,9}")


class Extensions:
    def __init__(self, result: FileResult, profile: Profile) -> None:
        self._result = result
        self._profile = profile
        self._news = 0
        self._alternates: dict[str, tuple[int, frozenset[str]]] = {}

    def check(self, loc: str, tags: list[Element]) -> None:
        """The tags of one entry that are not the protocol's own."""
        known: dict[str, list[Element]] = {name: [] for name in _PREFIXES}
        for tag in filter(self._is_read, tags):
            known[local_name(tag)].append(tag)
        for name in ("mobile", "news"):
            for tag in known[name][1:]:
                self._result.add("repeated_tag", line_of(tag), written_name(tag))
        for tag in known["image"][profiles.MAX_IMAGES :][:1]:
            self._result.add("too_many_images", line_of(tag), limit=profiles.MAX_IMAGES)
        for tag in known["mobile"]:
            self._mobile(tag)
        for tag in known["image"]:
            self._image(tag)
        for tag in known["video"]:
            self._video(tag)
        for tag in known["news"]:
            self._article(tag)
        if known["link"]:
            self._links(loc, known["link"])

    def check_return_links(self, listed: set[int]) -> None:
        """An alternate that is not in this file may link back from another, so it passes."""
        for loc, (line, targets) in self._alternates.items():
            for target in sorted(targets - {loc}):
                _line, theirs = self._alternates.get(target, (0, frozenset[str]()))
                if loc not in theirs and hash(target) in listed:
                    self._result.add("hreflang_return", line, target)
                elif len(theirs) > len(targets) and loc in targets:
                    self._result.add("hreflang_partial", line, target)

    def _is_read(self, tag: Element) -> bool:
        name, profile = local_name(tag), self._profile
        if not (profile.takes_mobile if name == "mobile" else profile.takes_extensions) or (
            name not in _PREFIXES
        ):
            self._result.add("ignored_tag", line_of(tag), written_name(tag))
            return False
        namespace = NAMESPACES[_PREFIXES[name]]
        if tag.tag != f"{{{namespace}}}{name}":
            self._result.add("namespace", line_of(tag), written_name(tag), expected=namespace)
        return True

    def _mobile(self, tag: Element) -> None:
        kind = tag.get("type")
        if kind not in profiles.MOBILE_TYPES:
            code = "mobile_untyped" if kind is None else "mobile_type"
            self._result.add(code, line_of(tag), kind, expected=" | ".join(profiles.MOBILE_TYPES))

    def _image(self, tag: Element) -> None:
        self._address(tag, "loc")
        for child in tag:
            if local_name(child) != "loc":
                self._result.add("image_tag", line_of(child), written_name(child))

    def _video(self, tag: Element) -> None:
        self._address(tag, "thumbnail_loc")
        self._required(tag, "title")
        description, line = self._required(tag, "description")
        if len(description) > profiles.MAX_VIDEO_DESCRIPTION:
            self._result.add("video_description", line, limit=profiles.MAX_VIDEO_DESCRIPTION)
        addresses = [name for name in ("content_loc", "player_loc") if _field(tag, name)[0]]
        if not addresses:
            self._result.add("missing_tag", line_of(tag), "video:content_loc / video:player_loc")
        for name in addresses:
            self._address(tag, name)
        duration, line = _field(tag, "duration")
        longest = profiles.MAX_VIDEO_SECONDS
        if duration and not (_SECONDS.fullmatch(duration) and 1 <= int(duration) <= longest):
            self._result.add("video_duration", line, duration, limit=longest)
        self._published(*_field(tag, "publication_date"))

    def _article(self, tag: Element) -> None:
        self._news += 1
        if self._news == profiles.MAX_NEWS_URLS + 1:
            self._result.add("too_many_news", line_of(tag), limit=profiles.MAX_NEWS_URLS)
        self._required(tag, "publication/name")
        self._required(tag, "title")
        language, line = self._required(tag, "publication/language")
        if language and not _NEWS_LANGUAGE.fullmatch(language):
            self._result.add("news_language", line, language)
        date, line = self._required(tag, "publication_date")
        seconds = self._published(date, line)
        if seconds is not None and time.time() - seconds > profiles.MAX_NEWS_AGE:
            self._result.add("news_old", line, date)

    def _links(self, loc: str, links: list[Element]) -> None:
        by_code: dict[str, str] = {}
        for link in links:
            code, href = link.get("hreflang", "").lower(), link.get("href", "").strip()
            check_spelling(href, line_of(link), self._result)
            repeats = by_code.setdefault(code, href) != href
            if repeats or link.get("rel") != "alternate" or not is_hreflang(code):
                self._result.add("hreflang", line_of(link), link.get("hreflang") or href)
        targets = frozenset(by_code.values())
        if loc not in targets:
            self._result.add("hreflang_self", line_of(links[0]), loc)
        self._alternates[loc] = line_of(links[0]), targets

    def _published(self, date: str, line: int) -> float | None:
        seconds = w3c_time(date)
        if date and seconds is None:
            self._result.add("publication_date", line, date, expected=TIME_EXAMPLE)
        return seconds

    def _address(self, tag: Element, path: str) -> None:
        text, line = self._required(tag, path)
        if text:
            check_spelling(text, line, self._result)

    def _required(self, tag: Element, path: str) -> tuple[str, int]:
        text, line = _field(tag, path)
        if not text:
            self._result.add("missing_tag", line, f"{local_name(tag)}:{path.split('/')[-1]}")
        return text, line


def _field(tag: Element, path: str) -> tuple[str, int]:
    """The text and line of a descendant in the tag's own namespace."""
    namespace = tag.tag.removesuffix(local_name(tag))
    child = tag.find("/".join(namespace + name for name in path.split("/")))
    return ("", line_of(tag)) if child is None else ((child.text or "").strip(), line_of(child))
