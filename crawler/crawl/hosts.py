"""Getting to know an origin once a run: its robots.txt, its soft 404 and its own sitemaps."""

import asyncio

from crawler.crawl.documents import fetch_robots
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.probe import Soft404Probe
from crawler.crawl.sitemaps import SitemapReader
from crawler.errors import SitecombError
from crawler.fetch.messages import Response
from crawler.fetch.pages import page_of
from crawler.fetch.throttle import Throttle
from crawler.judge.url_filter import UrlFilter
from crawler.page.directives import implied_sitemaps
from crawler.page.soft_404 import Soft404
from crawler.store import hosts, pages, warnings
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.warnings import WarningKind
from crawler.store.workers import WorkerSession
from crawler.urls.resolve import resolve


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
        self.soft_404s: dict[str, Soft404 | None] = {}
        """Of each origin that this process has met."""

    async def meet(self, origin: str) -> None:
        while True:
            host = hosts.get(self._db, origin)
            if host and host.run == self._plan.run_id:
                self._obey(origin, host.robots)
                self.soft_404s[origin] = Soft404.from_json(host.soft_404)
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
        soft_404 = earlier = Soft404.from_json(known and known.soft_404)
        if (robots := self._url_filter.robots(origin)) and not self._throttle.is_out_of_patience:
            home = page_of(start, self._plan.start) if start else None
            probe = Soft404Probe(self._plan, self._url_filter, self._fetcher.follow)
            soft_404 = await probe.run(root, earlier, home, is_home_known=start is not None)
            if not self._throttle.is_out_of_patience:
                parts = self._db, self._session, self._url_filter, self._fetcher, self._throttle
                implied = implied_sitemaps(start.headers, root) if start else []
                feeds = (
                    [resolve(href, home.base, home.encoding) for href in home.feeds] if home else []
                )
                await SitemapReader(*parts, self._plan.quick).read(
                    root, robots.sitemaps, implied, [*filter(None, feeds)]
                )

        def save() -> None:
            stored = soft_404 and soft_404.to_json()
            hosts.put(self._db, origin, hosts.Host(self._plan.run_id, robots_txt, stored))
            if known and soft_404 and not earlier:
                pages.forget_validators(self._db)  # A 304 would hide that a page is this one.

        self._session.commit(save)
        self.soft_404s[origin] = soft_404

    def _obey(self, origin: str, robots_txt: bytes | None) -> None:
        self._url_filter.learn(origin, robots_txt)
        if robots := self._url_filter.robots(origin):
            self._throttle.obey_delay(robots.crawl_delay(self._url_filter.robot) or 0)
