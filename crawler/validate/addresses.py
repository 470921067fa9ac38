"""The rules for the URLs of one file: spelling, length, host, folder and repeats."""

import re
from collections.abc import Callable

from crawler.exporters.profiles import Profile
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import absolute
from crawler.urls.site import origin_of
from crawler.validate.result import FileResult

# RFC 3986, section 2. Brackets belong around an IPv6 host only.
_ALLOWED = r"A-Za-z0-9\-._~:/?@!$&'()*+,;="
_ESCAPE = "%[0-9A-Fa-f]{2}"
_FLAWLESS = re.compile(rf"[{_ALLOWED}]*+(?:{_ESCAPE}[{_ALLOWED}]*+)*+")
_READABLE = re.compile(rf"(?:[{_ALLOWED}#]++|{_ESCAPE}|[^\x00-\xa0\s\ufeff])*+")
_START = re.compile(r"https?://(?:\[[0-9a-f:.]+\]|(?=[^/?#\s]))", re.IGNORECASE)


def check_spelling(text: str, line: int, result: FileResult) -> str | None:
    """The URL as a browser would spell it, or None if `text` is no full URL."""
    if (public := without_credentials(text)) != text:
        result.add("credentials", line)
        text = public
    start = _START.match(text)
    url = absolute(text) if start else None
    if not start or not url:
        result.add("not_url", line, text)
    elif not _READABLE.fullmatch(text, start.end()):
        result.add("url_characters", line, text)
    elif not text.isascii():
        result.add("not_encoded", line, text, expected=url)
    if "&amp;" in text:
        result.add("escaped_twice", line, text)
    return url


class Addresses:
    def __init__(
        self,
        result: FileResult,
        profile: Profile,
        location: str | None,
        earlier: set[int],
        is_in_robots_txt: Callable[[str], bool],
    ) -> None:
        """`location` is the file's own URL, and `earlier` holds the hashes of other parts' URLs."""
        self._location, self._is_in_robots_txt = location, is_in_robots_txt
        self.seen: set[int] = set()
        self._result = result
        self._profile = profile
        self._earlier = earlier
        # Of a file on disk only the host is known, from its first URL.
        self._scope = location.partition("?")[0].rpartition("/")[0] + "/" if location else ""

    def is_plain(self, loc: str) -> bool:
        """Take note of a URL that no rule can object to. Any other is left for `check`."""
        key = hash(loc)
        if (
            self._scope
            and loc.startswith(self._scope)
            and len(loc) <= self._profile.max_loc
            and _FLAWLESS.fullmatch(loc, len(self._scope))
            and "&amp;" not in loc
            and key not in self.seen
            and key not in self._earlier
        ):
            self.seen.add(key)
            return True
        return False

    def check(self, loc: str, line: int, too_long: str | None = "url_too_long") -> None:
        """`too_long` is the code for a URL past the limit, if that is a fault here."""
        result, profile = self._result, self._profile
        url = check_spelling(loc, line, result)
        if url is None:
            return
        if too_long and (length := profile.loc_length(loc)) > profile.max_loc:
            result.add(too_long, line, loc, length=length, limit=profile.max_loc)
        if "#" in loc:
            result.add("fragment", line, loc)
        self._scope = self._scope or origin_of(url) + "/"
        if origin_of(url) != origin_of(self._scope):
            result.add("other_host", line, loc, expected=origin_of(self._scope))
        elif not url.startswith(self._scope):
            if self._location and self._is_in_robots_txt(self._location):
                self._scope = origin_of(url) + "/"
            else:
                result.add("other_folder", line, loc, expected=self._scope)
        if hash(loc) in self.seen or hash(loc) in self._earlier:
            result.add("duplicate", line, loc)
        self.seen.add(hash(loc))
