"""Decides when a page has finished drawing itself, and reads it."""

import asyncio
import re
import secrets
from codecs import BOM_UTF8
from time import monotonic, time
from typing import NamedTuple

from playwright.async_api import Page

from crawler.fetch.messages import PAGE_LIMIT
from crawler.page.read import read_page
from crawler.render.traffic import Traffic

MARKER = f"/sitecomb-{secrets.token_hex(8)}"
"""A request that the crawler answers itself."""

_RESTLESS_SECONDS = 1
_IDLE_SECONDS = 5
_LITTLE = 200
_LENGTH_OF_A_LINK = 10
_PLEASE_WAIT = re.compile(r"\bloading\b|please wait|加载中|正在加载|载入中|請?稍[候后等]", re.I)


class Snapshot(NamedTuple):
    url: str
    body: bytes

    @property
    def looks_unfinished(self) -> bool:
        page = read_page(self.body, self.url, {}, now=time(), rendered=True)
        length = page.content.length + _LENGTH_OF_A_LINK * len(page.hrefs)
        if length < _LITTLE and _PLEASE_WAIT.search(page.content.text):
            return True
        return not (length or page.content.pictures)


class LastingCalls:
    """Tells a long poll from slow data: it hangs on page after page, and they draw without it."""

    def __init__(self) -> None:
        self._first_page: dict[str, str] = {}
        self.known: frozenset[str] = frozenset()

    def hung(self, kinds: set[str], url: str, is_probe: bool) -> None:
        """A page that cannot exist has no data of its own to wait for."""
        seen = {kind for kind in kinds if self._first_page.setdefault(kind, url) != url}
        self.known |= kinds if is_probe else seen

    def ended(self, kinds: set[str]) -> None:
        self.known -= kinds


class Settling:
    def __init__(self, lasting: LastingCalls, url: str, is_probe: bool, timeout: float) -> None:
        self._lasting, self._url, self._is_probe = lasting, url, is_probe
        self._timeout = timeout

    async def wait(self, page: Page, traffic: Traffic) -> Snapshot:
        """Until nothing is on its way, no short timer is due, and the document stands still."""
        active_at = timed_at = monotonic()
        needed: set[str] = set()
        while True:
            activity = traffic.activity
            state = await page.evaluate("path => __sitecomb.watch(location.origin + path)", MARKER)
            now, waiting = monotonic(), set(traffic.waiting)
            self._lasting.ended(needed - waiting)
            if traffic.activity != activity:
                active_at = timed_at = now
                continue
            if waiting and now - active_at > self._timeout / 2 and not state["loading"]:
                self._lasting.hung(waiting, self._url, self._is_probe)
            if state["loading"] or waiting - self._lasting.known:
                continue
            is_patient = now - active_at < min(_IDLE_SECONDS, self._timeout / 3)
            if state["timing"] and is_patient:
                timed_at = now
                continue
            if state["changing"] and now - timed_at < _RESTLESS_SECONDS:
                continue
            snapshot = await _read(page)
            if not ((waiting or is_patient) and snapshot.looks_unfinished):
                return snapshot
            needed = waiting
            await asyncio.sleep(0.1)  # Reading is too costly to repeat at once.


async def _read(page: Page) -> Snapshot:
    found = await page.evaluate("limit => __sitecomb.read(limit)", PAGE_LIMIT)
    # The mark outranks the charset that the page's headers and meta tag still name.
    return Snapshot(found["url"], BOM_UTF8 + found["html"].encode(errors="replace"))
