"""Keeps a browser context's cookies and libcurl's as one jar."""

import asyncio
from contextlib import closing, suppress
from typing import Any

import pycurl
from playwright.async_api import BrowserContext, Error

from crawler.fetch.session import Session


class SharedCookies:
    def __init__(self, session: Session, context: BrowserContext) -> None:
        self._session, self._context = session, context
        self._known: dict[tuple[str, str, str], str] = {}
        self._turn = asyncio.Lock()

    async def to_browser(self) -> None:
        async with self._turn:
            await self._give()

    async def from_browser(self) -> None:
        async with self._turn:
            await self._take()

    async def _give(self) -> None:
        """Scripts read cookies, for a CSRF token say. Those that they cannot read stay here."""
        with closing(self._session.new_handle()) as curl:
            lines = [
                line.decode(errors="replace") for line in curl.getinfo_raw(pycurl.INFO_COOKIELIST)
            ]
        for line in lines:
            domain, _subdomains, path, secure, _expires, name, value = line.split("\t", 6)
            cookie: Any = {"domain": domain, "path": path, "name": name, "value": value}
            if not line.startswith("#HttpOnly_") and self._is_news(cookie):
                with suppress(Error):  # Chromium is stricter about names and values.
                    await self._context.add_cookies([cookie | {"secure": secure == "TRUE"}])

    async def _take(self) -> None:
        for cookie in filter(self._is_news, await self._context.cookies()):
            domain = cookie["domain"]
            flags = str(domain.startswith(".")).upper(), str(cookie["secure"]).upper()
            expires = str(max(0, int(cookie["expires"])))
            fields = (domain, flags[0], cookie["path"], flags[1], expires, cookie["name"])
            with closing(self._session.new_handle()) as curl:
                curl.setopt(pycurl.COOKIELIST, "\t".join((*fields, cookie["value"])).encode())

    def _is_news(self, cookie: Any) -> bool:
        """Only changes cross over, or an old value on one side would replace a newer one."""
        key = cookie["domain"], cookie["path"], cookie["name"]
        is_news: bool = self._known.get(key) != cookie["value"]
        self._known[key] = cookie["value"]
        return is_news
