"""The cookies that a response sets, as names and values.

They go back only to the origin that set them. Paths and lifetimes are not kept: a cookie gate is
simply passed again when it turns a request away.
"""

import re
from collections.abc import Mapping

from crawler.fetch.messages import Response

_MOST = 20
_COOKIE = re.compile(r"\s*+([^\x00-\x20\x7f;=]{1,200}+) *+= *+([^\x00-\x1f\x7f;]{0,4096}+)(?:;|$)")
_DELETES = re.compile(r";\s*max-age\s*=\s*(?:0+\s*(?:;|$)|-)", re.IGNORECASE)
# Only a value that is written out. One that a script computes needs --render.
_SET_BY_SCRIPT = re.compile(
    rb"""document\.cookie\s*+=\s*+(["'])([^"'\\\n;]++)(?:;|\1(?!\s*+\+))""",
)


def cookies_set_by(response: Response, in_scripts: bool = False) -> dict[str, str]:
    lines = response.headers.get("set-cookie", "").split("\n")
    if in_scripts:
        lines += [found[2].decode("latin-1") for found in _SET_BY_SCRIPT.finditer(response.body)]
    kept = (_COOKIE.match(line) for line in lines[:_MOST] if not _DELETES.search(line))
    return {cookie[1]: cookie[2].rstrip() for cookie in kept if cookie}


def cookie_header(cookies: Mapping[str, str]) -> bytes:
    return "; ".join(map("=".join, cookies.items())).encode("latin-1")
