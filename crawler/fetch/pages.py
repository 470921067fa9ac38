"""The page in a response. Whatever goes wrong in reading one costs only that page."""

import logging
import time

from crawler.fetch.messages import Response
from crawler.page.model import Page
from crawler.page.read import read_page
from crawler.urls.resolve import resolve
from crawler.urls.rules import NO_SELECTORS, Selectors

logger = logging.getLogger(__name__)


def page_of(
    response: Response, url: str, extras: bool = False, selectors: Selectors = NO_SELECTORS
) -> Page | None:
    """None unless it is an HTML page with status 200."""
    return _read(response, url, extras, selectors) if response.status == 200 else None


def jump_target(response: Response, url: str) -> str | None:
    """Where a meta refresh or a script leads, whatever the status."""
    page = _read(response, url, False, NO_SELECTORS)
    return resolve(page.refresh, page.base, page.encoding) if page and page.refresh else None


def _read(response: Response, url: str, extras: bool, selectors: Selectors) -> Page | None:
    if not response.is_html or response.transport_error:
        return None
    try:
        return read_page(
            response.body,
            url,
            response.headers,
            now=time.time(),
            extras=extras,
            rendered=response.rendered,
            selectors=selectors,
        )
    except Exception:
        logger.debug("Cannot read %s", url, exc_info=True)
        return None
