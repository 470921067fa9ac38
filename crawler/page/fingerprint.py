"""The two hashes of a page's own content. Stored state depends on their values."""

import re
import string
from itertools import filterfalse

from crawler.hashing import hash64
from crawler.page.images import Source
from crawler.page.noise import steady_text
from crawler.page.phrases import MONTHS, WEEKDAYS

_SPACING = bytes(range(33))
_ASCII = bytes(range(128))
_WORDS_ONLY = bytes(
    byte if chr(byte) in string.ascii_letters + string.digits + "-_" else 32 for byte in range(256)
).lower()
_CALENDAR = frozenset(f"{MONTHS} {WEEKDAYS} am pm".encode().split())
_CALENDAR_ZH = re.compile(
    r"[〇一二三四五六七八九十星周](?:(?<=星)期.|(?<=周)[一二三四五六日]|[〇一二三四五六七八九十]{0,3}(?=[年月日]))"
)
_FEW_TEASERS = 3


def fingerprints(title: str, text: str, sources: list[Source]) -> tuple[int, int]:
    """`Page.fingerprint` and `Page.sketch`."""
    text = f"{steady_text(title)} {steady_text(text)}"
    data = text.encode()
    own = "".join(source.steady for source in sources if not source.is_teaser).encode()
    fingerprint = hash64(data.translate(None, _SPACING) + own)

    # A gallery wraps its one photo in a link to the next; a list has many linked thumbnails.
    teasers = [source.steady for source in sources if source.is_teaser]
    if len(teasers) <= _FEW_TEASERS:
        own += "".join(teasers).encode()
    if "月" in text or "周" in text or ("星" in text and "星期" in text):
        text = _CALENDAR_ZH.sub("", text)
        data = text.encode()
    words = filter(bytes.isalpha, text.encode("ascii", "replace").translate(_WORDS_ONLY).split())
    latin = b"".join(filterfalse(_CALENDAR.__contains__, words))
    return fingerprint, hash64(data.translate(None, _ASCII) + latin + own)
