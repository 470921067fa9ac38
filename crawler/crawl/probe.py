"""Asks a host for addresses that cannot exist, to learn its soft 404."""

import re
import secrets
from collections.abc import Awaitable, Callable

from crawler.fetch.messages import Request, Response
from crawler.fetch.pages import page_of
from crawler.fetch.retries import is_transient
from crawler.judge.url_filter import UrlFilter
from crawler.page.model import Page
from crawler.page.soft_404 import Soft404, says_gone
from crawler.store.plan import Plan
from crawler.urls.site import target_of

_ERROR_ADDRESS = re.compile(
    r"[/=](?:(?:page|custom|http)[-_]?)?"
    r"(?:(?:404|err(?:ors?)?|not[-_]?found|missing|oops)[-_]?)+(?:pages?)?(?:[/.?&]|$)",
    re.IGNORECASE,
)

_Follow = Callable[[str, Callable[[str], Request | None]], Awaitable[tuple[str, Response]]]


def made_up_name() -> str:
    return f"sitecomb-{secrets.token_hex(8)}"


class Soft404Probe:
    def __init__(self, plan: Plan, url_filter: UrlFilter, follow: _Follow) -> None:
        self._start, self._url_filter, self._follow = plan.start, url_filter, follow

    async def run(
        self, root: str, known: Soft404 | None, home: Page | None, is_home_known: bool
    ) -> Soft404 | None:
        """The page that the host gives, with 200, for what cannot exist."""
        # Where the start page lies in a folder, such as a language's, so does the application.
        start = self._start.partition("?")[0]
        folder = start[: start.rindex("/") + 1] if start.startswith(root) else root
        # Many servers hand only what ends in .html to the application.
        for before, after in dict.fromkeys(((root, ""), (folder, ""), (folder, ".html"))):
            name = made_up_name()
            url, response = await self._request(address := before + name + after, root)
            if response.transport_error or is_transient(response.status):
                return known
            if (page := page_of(response, url)) is None:
                continue
            # The start page may have answered 304, so what was found before must do.
            if known and is_home_known and known.matches(page, url):
                return known
            pages = [(url, page)]
            for _more in range(2):
                other_url, response = await self._request(before + made_up_name() + after, root)
                if other := page_of(response, other_url):
                    pages.append((other_url, other))
                # Two draws of random links are too few to tell how many there are.
                if not (found := Soft404.of(pages)).random_links:
                    break
            # An unknown address may be sent on to a real page: a home view, a channel, an article.
            is_echo = url == address if response.rendered else name in url
            is_error = says_gone(page.content) or _ERROR_ADDRESS.search(target_of(url))
            # A second address of the start page, such as /index.html, is no loss.
            if is_echo or is_error or (home and found.matches(home, self._start)):
                return found
        return None

    async def _request(self, address: str, root: str) -> tuple[str, Response]:
        url_filter = self._url_filter

        def request_for(url: str) -> Request | None:
            if not url.startswith(root) or url == self._start:
                return None
            if url_filter.refusal_by_robots(url, url_filter.robot):
                return None
            if url != address and url_filter.rules.refusal(url):
                return None
            return Request(url, render=url_filter.rules.renders(url))

        return await self._follow(address, request_for)
