"""The one hash behind URL keys and content fingerprints. Stored state depends on its values."""

from xxhash import xxh3_64_intdigest


def hash64(data: bytes) -> int:
    """Signed, because that is the 64-bit integer that both databases have."""
    return xxh3_64_intdigest(data) - (1 << 63)


def url_key(url: str) -> int:
    return hash64(url.encode())
