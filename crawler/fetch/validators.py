"""What to send next time so that an unchanged page costs no body."""

from crawler.fetch.messages import Reply

_LONGEST = 200


def validators_of(reply: Reply, header_time: int | None) -> tuple[str | None, str | None]:
    """The ETag, and Last-Modified where it is a real date: a clock could hide a change."""
    etag = reply.headers.get("etag")
    last_modified = reply.headers.get("last-modified") if header_time else None
    # Apache marks the ETag of what it compressed, and then fails to match its own mark.
    if etag and etag.endswith(('-gzip"', '-br"')):
        etag += f', {etag.rpartition("-")[0]}"'
    return _usable(etag), _usable(last_modified)


def _usable(value: str | None) -> str | None:
    return value if value and len(value) <= _LONGEST and value.isprintable() else None
