"""What to send next time so that an unchanged page costs no body."""

from crawler.fetch.messages import Response

_LONGEST = 200


def validators_of(response: Response, header_time: int | None) -> tuple[str | None, str | None]:
    """The ETag, and Last-Modified where it is a real date: a clock could hide a change."""
    etag = response.headers.get("etag")
    last_modified = response.headers.get("last-modified") if header_time else None
    # Apache marks the ETag of what it compressed, and then fails to match its own mark.
    if etag and etag.endswith(('-gzip"', '-br"')):
        etag += f', {etag.rpartition("-")[0]}"'
    return _usable(etag), _usable(last_modified)


def _usable(value: str | None) -> str | None:
    return value if value and len(value) <= _LONGEST and value.isprintable() else None
