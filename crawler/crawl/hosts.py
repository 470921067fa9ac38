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
from crawler.fetch.messages import Ask, Reply
from crawler.fetch.pacing import Pacer
from crawler.fetch.retries import is_failure
from crawler.judge.gate import Gate
from crawler.page.directives import implied_sitemaps
from crawler.page.missing import missing_signature, says_missing
from crawler.page.read import read_page
from crawler.store import hosts, pages, remarks
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.remarks import Remark
from crawler.store.workers import Seat
from crawler.urls.site import target_of

_ERROR_ADDRESS = re.compile(
    r"[/=](?:(?:page|custom|http)[-_]?)?"
    r"(?:(?:404|err(?:ors?)?|not[-_]?found|missing|oops)[-_]?)+(?:pages?)?(?:[/.?&]|$)",
    re.IGNORECASE,
)


class Hosts:
    def __init__(
        self, db: Database, plan: Plan, seat: Seat, gate: Gate, fetcher: Fetcher, pacer: Pacer
    ):
        self._db, self._plan, self._seat, self._gate = db, plan, seat, gate
        self._fetcher, self._pacer = fetcher, pacer
        self.missing: dict[str, int | None] = {}
        """The signature of the soft 404 of each origin that this process has met."""

    async def meet(self, origin: str) -> None:
        while True:
            host = hosts.get(self._db, origin)
            if host and host.run == self._plan.run_id:
                self._obey(origin, host.robots)
                self.missing[origin] = host.missing
                return
            if self._seat.claim_survey(origin):
                break
            await asyncio.sleep(0.2)
        try:
            robots_txt = await fetch_robots(self._fetcher, self._db, origin, patient=False)
        except SitecombError as error:
            # Another host's trouble costs only its own pages.
            remarks.add(self._db, Remark.WARNING, [str(error)])
            self._pacer.reset()
            robots_txt = None
        await self.survey(origin, robots_txt)

    async def survey(
        self, origin: str, robots_txt: bytes | None, start: Reply | None = None
    ) -> None:
        self._obey(origin, robots_txt)
        root = origin + (self._plan.folder if origin == self._plan.origin else "/")
        known = hosts.get(self._db, origin)
        missing = known and known.missing
        if (robots := self._gate.robots(origin)) and not self._pacer.is_out_of_patience:
            missing = await self._probe(root, missing, start)
            if not self._plan.quick and not self._pacer.is_out_of_patience:
                reader = SitemapReader(self._db, self._seat, self._gate, self._fetcher, self._pacer)
                implied = implied_sitemaps(start.headers, root) if start else []
                await reader.read(root, robots.sitemaps, implied)

        def save() -> None:
            hosts.put(self._db, origin, hosts.Host(self._plan.run_id, robots_txt, missing))
            if known and known.missing is None and missing is not None:
                pages.forget_validators(self._db)  # A 304 would hide that a page is this one.

        self._seat.commit(save)
        self.missing[origin] = missing

    def _obey(self, origin: str, robots_txt: bytes | None) -> None:
        self._gate.learn(origin, robots_txt)
        if robots := self._gate.robots(origin):
            self._pacer.obey_delay(robots.crawl_delay(self._gate.robot) or 0)

    async def _probe(self, root: str, known: int | None, home: Reply | None) -> int | None:
        """The signature of the page that the host gives, with 200, for what cannot exist."""
        # Where the start page lies in a folder, such as a language's, so does the application.
        start = self._plan.start.partition("?")[0]
        folder = start[: start.rindex("/") + 1] if start.startswith(root) else root
        name = f"sitecomb-{secrets.token_hex(8)}"
        # Many servers hand only what ends in .html to the application.
        for address in dict.fromkeys((root + name, folder + name, f"{folder}{name}.html")):
            url, reply = await self._follow(address, root)
            if is_failure(reply):
                return known
            if reply.status != 200 or not reply.is_html or reply.fault:
                continue
            # An unknown address may be sent on to a real page: a home view, a channel, an article.
            is_echo = url == address if reply.rendered else name in url
            signature = missing_signature(reply.body, url, reply.headers)
            # A second address of the start page, such as /index.html, is no loss.
            is_home = home and signature == (
                known if home.status == 304 else missing_signature(home.body, url, home.headers)
            )
            if is_echo or is_home or _is_error_page(url, reply):
                return signature
        return None

    async def _follow(self, address: str, root: str) -> tuple[str, Reply]:
        def ask_for(url: str) -> Ask | None:
            if not url.startswith(root) or url == self._plan.start:
                return None
            if self._gate.refusal_by_robots(url, self._gate.robot):
                return None
            if url != address and self._gate.rules.refusal(url):
                return None
            return Ask(url, render=self._gate.rules.renders(url))

        return await self._fetcher.follow(address, ask_for)


def _is_error_page(url: str, reply: Reply) -> bool:
    """Whether its address, its title or its few words say that something was not found."""
    page = read_page(reply.body, url, reply.headers, now=time.time(), rendered=reply.rendered)
    return bool(_ERROR_ADDRESS.search(target_of(url))) or any(
        says_missing(words.encode()) for words in (page.title, decode(reply.body, page.encoding))
    )
