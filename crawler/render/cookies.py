"""A page's cookies. They live in its browser context, and end with it."""

from collections.abc import Mapping
from contextlib import suppress

from playwright.async_api import BrowserContext, Error

from crawler.urls.site import origin_of


class PageCookies:
    def __init__(self, context: BrowserContext) -> None:
        self._context = context

    async def add(self, url: str, cookies: Mapping[str, str]) -> None:
        for name, value in cookies.items():
            with suppress(Error):  # Chromium is stricter about names and values.
                await self._context.add_cookies(
                    [{"name": name, "value": value, "url": origin_of(url)}]
                )

    async def for_url(self, url: str) -> dict[str, str]:
        """As the bytes of a header, read as Latin-1."""
        return {
            _as_sent(cookie["name"]): _as_sent(cookie["value"])
            for cookie in await self._context.cookies(url)
        }


def _as_sent(text: str) -> str:
    return text.encode(errors="replace").decode("latin-1")
