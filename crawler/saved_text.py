"""Bytes to text, for the files that people save: UTF-8, UTF-16 or GBK."""

from charset_normalizer import CharsetMatch, from_bytes


def decoded(data: bytes) -> CharsetMatch | None:
    """Its `str` is the text. None if `data` is in none of the encodings."""
    # Settings and URLs are not prose. With next to nothing to score, the first that fits wins.
    return from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "gb18030"],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
