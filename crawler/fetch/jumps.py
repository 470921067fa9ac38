"""Redirects that a page makes itself, by a meta refresh or a script."""

import time

from crawler.fetch.messages import Response
from crawler.page.read import read_page
from crawler.urls.resolve import resolve


def jump_target(response: Response, url: str) -> str | None:
    if not response.is_html or response.transport_error:
        return None
    try:
        page = read_page(response.body, url, response.headers, now=time.time())
    except Exception:  # The spider meets it again and logs it. One odd page must not end the run.
        return None
    return resolve(page.refresh, page.base, page.encoding) if page.refresh else None
