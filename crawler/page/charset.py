"""The charset that a browser would read a response in."""

import re
from collections.abc import Mapping

from frostwork.encoding import detect_encoding

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


def page_encoding(body: bytes, url: str, headers: Mapping[str, str]) -> str:
    labels = _CHARSET.findall(headers.get("content-type", ""))
    return detect_encoding(body, labels[-1] if labels else None, url=url)
