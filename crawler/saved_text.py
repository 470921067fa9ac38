"""Bytes to text, for the files that people save: UTF-8, UTF-16 or GBK."""

from collections.abc import Iterable
from itertools import chain, dropwhile

_CODECS = {
    "UTF-8": "utf_8",
    "UTF-8-SIG": "utf_8",
    "UTF-16LE": "utf_16",
    "UTF-16BE": "utf_16",
    "GBK": "gb18030",
}
# Other encodings that Windows saves in. They compete, so that they are not taken for GBK.
_REFUSED = ("Big5", "Shift_JIS", "EUC-KR", "windows-1252", "windows-1256")


def encoding_of(blocks: Iterable[bytes]) -> str | None:
    """The codec of the text in `blocks`, or None if it cannot be told. It reads them all."""
    rest = dropwhile(bytes.isascii, blocks)
    if (first := next(rest, None)) is None:
        return "utf_8"
    from turbohtml.detect import Detection, EncodingDetector  # Slow to load, and seldom needed.

    detector = EncodingDetector(Detection(0.1, allowed=frozenset((*_CODECS, *_REFUSED))))
    for block in chain([first], rest):
        detector.feed(block)
    return _CODECS.get(detector.close().encoding or "")


def decoded(data: bytes) -> str | None:
    """Without its byte order mark. None if the encoding cannot be told."""
    encoding = encoding_of([data])
    return encoding and data.decode(encoding, "replace").removeprefix("\ufeff")
