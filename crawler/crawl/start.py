"""From the address that the user typed to the origin and start page that answer."""

from functools import partial
from typing import NamedTuple

from crawler.config.options import CrawlOptions
from crawler.crawl.documents import UnreachableError, fetch_robots, may_redirect
from crawler.crawl.fetcher import Fetcher
from crawler.errors import SitecombError
from crawler.exporters.profiles import PROFILES
from crawler.fetch.messages import Request, Response, TransportError
from crawler.fetch.pages import jump_target
from crawler.fetch.redirects import RedirectChain
from crawler.fetch.retries import is_failure, redirect_target
from crawler.fetch.robots import Robots
from crawler.fetch.throttle import Throttle
from crawler.i18n import _
from crawler.judge.url_filter import robot_name
from crawler.store import metadata, pages
from crawler.store.database import Database
from crawler.urls.rules import UrlRules
from crawler.urls.site import Site, origin_of, same_host


class Start(NamedTuple):
    typed: str
    url: str
    robots_txt: bytes
    response: Response | None
    """So that the start page is requested only once."""
    gave_cookies: bool = False
    """Whether it has a cookie gate, which each worker must pass too."""


class Starter:
    def __init__(
        self,
        fetcher: Fetcher,
        throttle: Throttle,
        db: Database,
        options: CrawlOptions,
        options_hash: int,
    ) -> None:
        self._fetcher, self._throttle, self._db = fetcher, throttle, db
        self._options, self._options_hash = options, options_hash
        self._robots: dict[str, bytes] = {}

    async def reach(self, site: Site) -> Start:
        first, *fallbacks = site.start_urls
        # One night's broken certificate must not move a site to http.
        if not fallbacks or (metadata.get(self._db, "origin") or "").startswith("https:"):
            return await self._reach(first, site.folder)
        try:
            return await self._reach(first, site.folder, patient=False)
        except UnreachableError as error:
            is_untrusted = error.transport_error is TransportError.CERTIFICATE
            if is_untrusted and (self._options.auth or self._options.header):
                raise
            self._throttle.reset()
            try:
                return await self._reach(fallbacks[0], site.folder)
            except UnreachableError:
                if is_untrusted:
                    raise error from None
                raise

    async def _reach(self, typed: str, folder: str, patient: bool = True) -> Start:
        chain = RedirectChain(typed)
        for url in chain:
            origin = origin_of(url)
            is_downgrade = typed.startswith("https:") and url.startswith("http:")
            if same_host(url, typed) and not is_downgrade:
                self._fetcher.trusted_origins.add(origin)
            if origin not in self._robots:
                self._robots[origin] = await fetch_robots(self._fetcher, self._db, origin, patient)
            self._obey(url, robots := Robots(self._robots[origin]))
            rules = UrlRules(origin, folder, self._options)
            if rules.refusal(url):
                return Start(typed, url, self._robots[origin], None)
            request = Request(url, *pages.validators(self._db, url, self._options_hash))
            request.may_follow = partial(self._may_request, rules, robots)
            response = await self._fetcher.fetch(request)
            if response.transport_error and is_failure(response):
                raise UnreachableError(response, url)
            if (target := redirect_target(response, url) or _refreshes_to(response, url)) is None:
                start = _within_folder(typed, url, rules)
                is_usable = start == url and not rules.renders(url)
                usable = response if is_usable else None
                return Start(typed, start, self._robots[origin], usable, bool(response.cookies))
            if not may_redirect(url, target):
                raise _leads_away(typed, origin_of(target).rpartition("@")[2])
            chain.go_to(target)
        message = _("{url} redirects in a loop. Fix that, or start from a page that answers.")
        raise SitecombError(message.format(url=typed))

    def _may_request(self, rules: UrlRules, robots: Robots, url: str) -> bool:
        is_refused = rules.refusal(url) or robots.forbids(url, robot_name(self._options))
        return rules.normalise(url) is not None and not is_refused

    def _obey(self, url: str, robots: Robots) -> None:
        robot = robot_name(self._options)
        self._throttle.obey_delay(robots.crawl_delay(robot) or 0)
        if not (line := robots.forbids(url, robot)):
            return
        engine = PROFILES[self._options.profiles[0]].robot.capitalize()
        if robots.forbids(url, engine):
            message = _("robots.txt forbids {url} ({line}). Allow it there, and try again.")
        else:
            message = _(
                "robots.txt forbids {url} to {robot} ({line}) but admits {engine}. "
                "To follow the rules for {engine}, add --robots-as {engine}."
            )
        raise SitecombError(message.format(url=url, line=line, robot=robot, engine=engine))


def _refreshes_to(response: Response, url: str) -> str | None:
    """Hosting without redirects sends the bare domain to its www by a meta refresh or a script."""
    target = jump_target(response, url) if response.status == 200 else None
    moves = target and origin_of(target) != origin_of(url) and may_redirect(url, target)
    return target if moves else None


def _within_folder(typed: str, url: str, rules: UrlRules) -> str:
    if normalised := rules.normalise(url):
        return normalised
    if rules.normalise(url + "/"):  # The folder's own page, spelled without its slash.
        return url
    raise _leads_away(typed, url)


def _leads_away(typed: str, target: str) -> SitecombError:
    message = _("{url} redirects out of the site, to {target}. If that is your site, crawl it.")
    return SitecombError(message.format(url=typed, target=target))
