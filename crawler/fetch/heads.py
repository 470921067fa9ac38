"""The status and headers of an answer, from all the header lines that libcurl saw."""

import re

# A block opens the text or follows an empty line. Some sites send "HTTP/..." as a header, too.
_STATUS_LINE = re.compile(r"\n\r?\nHTTP/[\d.]+[ \t]+(\d{3})[^\n]*")


def parse_head(lines: list[bytes]) -> tuple[int, dict[str, str]] | None:
    """The last block: a proxy's tunnel or a 1xx comes before it. None if it is not whole."""
    *earlier, block = _STATUS_LINE.split("\n\n" + b"".join(lines).decode("latin-1"))
    headers: dict[str, str] = {}
    for line in block.split("\n")[1:-1] if earlier else ():
        name, colon, value = line.partition(":")
        if colon:
            name, value = name.lower(), value.strip(" \t\r")
            headers[name] = f"{headers[name]}\n{value}" if name in headers else value
        elif line in ("\r", ""):
            return int(earlier[-1]), headers
    return None
