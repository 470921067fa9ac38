"""Getting to know an origin once a run: its robots.txt, its soft 404 and its own sitemaps."""

import asyncio
import re
import secrets
import time

from frostwork.encoding import decode

from crawler.crawl.documents import fetch_robots
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.sitemaps import SitemapReader
from crawler.errors import SitecombError
from crawler.fetch.messages import Request, Response
from crawler.fetch.retries import is_failure
from crawler.fetch.throttle import Throttle
from crawler.judge.url_filter import UrlFilter
from crawler.page.directives import implied_sitemaps
from crawler.page.missing import says_missing, soft_404_signature
from crawler.page.read import read_page
from crawler.store import hosts, pages, warnings
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.warnings import WarningKind
from crawler.store.workers import WorkerSession
from crawler.urls.site import target_of

_ERROR_ADDRESS = re.compile(
    r"[/=](?:(?:page|custom|http)[-_]?)?"
    r"(?:(?:404|err(?:ors?)?|not[-_]?found|missing|oops)[-_]?)+(?:pages?)?(?:[/.?&]|$)",
    re.IGNORECASE,
)


class Hosts:
    def __init__(
        self,
        db: Database,
        plan: Plan,
        session: WorkerSession,
        url_filter: UrlFilter,
        fetcher: Fetcher,
        throttle: Throttle,
    ):
        self._db, self._plan, self._session, self._url_filter = db, plan, session, url_filter
        self._fetcher, self._throttle = fetcher, throttle
        self.missing: dict[str, int | None] = {}
        """The signature of the soft 404 of each origin that this process has met."""

    async def meet(self, origin: str) -> None:
        while True:
            host = hosts.get(self._db, origin)
            if host and host.run == self._plan.run_id:
                self._obey(origin, host.robots)
                self.missing[origin] = host.missing
                return
            if self._session.claim_survey(origin):
                break
            await asyncio.sleep(0.2)
        try:
            robots_txt = await fetch_robots(self._fetcher, self._db, origin, patient=False)
        except SitecombError as error:
            # Another host's trouble costs only its own pages.
            warnings.add(self._db, WarningKind.WARNING, [str(error)])
            self._throttle.reset()
            robots_txt = None
        await self.survey(origin, robots_txt)

    async def survey(
        self, origin: str, robots_txt: bytes | None, start: Response | None = None
    ) -> None:
        self._obey(origin, robots_txt)
        root = origin + (self._plan.folder if origin == self._plan.origin else "/")
        known = hosts.get(self._db, origin)
        missing = known and known.missing
        if (robots := self._url_filter.robots(origin)) and not self._throttle.is_out_of_patience:
            missing = await self._probe(root, missing, start)
            if not self._plan.quick and not self._throttle.is_out_of_patience:
                reader = SitemapReader(
                    self._db, self._session, self._url_filter, self._fetcher, self._throttle
                )
                implied = implied_sitemaps(start.headers, root) if start else []
                await reader.read(root, robots.sitemaps, implied)

        def save() -> None:
            hosts.put(self._db, origin, hosts.Host(self._plan.run_id, robots_txt, missing))
            if known and known.missing is None and missing is not None:
                pages.forget_validators(self._db)  # A 304 would hide that a page is this one.

        self._session.commit(save)
        self.missing[origin] = missing

    def _obey(self, origin: str, robots_txt: bytes | None) -> None:
        self._url_filter.learn(origin, robots_txt)
        if robots := self._url_filter.robots(origin):
            self._throttle.obey_delay(robots.crawl_delay(self._url_filter.robot) or 0)

    async def _probe(self, root: str, known: int | None, home: Response | None) -> int | None:
        """The signature of the page that the host gives, with 200, for what cannot exist."""
        # Where the start page lies in a folder, such as a language's, so does the application.
        start = self._plan.start.partition("?")[0]
        folder = start[: start.rindex("/") + 1] if start.startswith(root) else root
        name = f"sitecomb-{secrets.token_hex(8)}"
        # Many servers hand only what ends in .html to the application.
        for address in dict.fromkeys((root + name, folder + name, f"{folder}{name}.html")):
            url, response = await self._follow(address, root)
            if is_failure(response):
                return known
            if response.status != 200 or not response.is_html or response.transport_error:
                continue
            # An unknown address may be sent on to a real page: a home view, a channel, an article.
            is_echo = url == address if response.rendered else name in url
            signature = soft_404_signature(response.body, url, response.headers)
            # A second address of the start page, such as /index.html, is no loss.
            is_home = home and signature == (
                known if home.status == 304 else soft_404_signature(home.body, url, home.headers)
            )
            if is_echo or is_home or _is_error_page(url, response):
                return signature
        return None

    async def _follow(self, address: str, root: str) -> tuple[str, Response]:
        def request_for(url: str) -> Request | None:
            if not url.startswith(root) or url == self._plan.start:
                return None
            if self._url_filter.refusal_by_robots(url, self._url_filter.robot):
                return None
            if url != address and self._url_filter.rules.refusal(url):
                return None
            return Request(url, render=self._url_filter.rules.renders(url))

        return await self._fetcher.follow(address, request_for)


def _is_error_page(url: str, response: Response) -> bool:
    """Whether its address, its title or its few words say that something was not found."""
    page = read_page(
        response.body, url, response.headers, now=time.time(), rendered=response.rendered
    )
    return bool(_ERROR_ADDRESS.search(target_of(url))) or any(
        says_missing(words.encode()) for words in (page.title, decode(response.body, page.encoding))
    )
