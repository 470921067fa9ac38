"""What the parts of one crawling process share."""

from crawler.config.options import CrawlOptions
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.hosts import Hosts
from crawler.crawl.link_cache import LinkCache
from crawler.crawl.observation import Observation, observe
from crawler.crawl.recorder import Recorder
from crawler.fetch.messages import Response
from crawler.fetch.throttle import Throttle
from crawler.judge.url_filter import UrlFilter
from crawler.store.database import Database
from crawler.store.frontier import Lease
from crawler.store.plan import Plan
from crawler.store.workers import WorkerSession
from crawler.traps.watch import TrapWatch
from crawler.urls.rules import UrlRules


def reads_extras(options: CrawlOptions) -> bool:
    return bool(options.images or options.videos or options.hreflang or options.news)


def options_hash_of(options: CrawlOptions, folder: str) -> int:
    """Stands for the options that shape a stored answer. Under others, a 304 would hide things."""
    return UrlRules("http://site", folder, options).options_hash ^ reads_extras(options)


class Job:
    def __init__(
        self,
        options: CrawlOptions,
        db: Database,
        plan: Plan,
        session: WorkerSession,
        fetcher: Fetcher,
        throttle: Throttle,
    ) -> None:
        self.options, self.db, self.plan, self.session = options, db, plan, session
        self.fetcher, self.throttle = fetcher, throttle
        self.options_hash = options_hash_of(options, plan.folder)
        self.url_filter = UrlFilter(db, plan, options)
        self.hosts = Hosts(db, plan, session, self.url_filter, fetcher, throttle)
        self.links = LinkCache(plan.origin, self.url_filter.rules)
        self.recorder = Recorder(
            db, plan, session, self.links, TrapWatch(self.url_filter.rules.allowed)
        )
        self.underway: dict[str, Lease] = {}
        """By URL, from the request until the observation is with the recorder."""
        self._extras = reads_extras(options)

    def observe(self, url: str, response: Response) -> Observation:
        return observe(self.underway[url], response, self.options_hash, self._extras)

    def save(self, observation: Observation) -> None:
        del self.underway[observation.lease.url]
        self.recorder.add(observation)
        self.throttle.wake()
