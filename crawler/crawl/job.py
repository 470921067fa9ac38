"""What the parts of one crawling process share."""

from crawler.config.options import CrawlOptions
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.hosts import Hosts
from crawler.crawl.link_cache import LinkCache
from crawler.crawl.observation import Observation, Observer
from crawler.crawl.recorder import Recorder
from crawler.crawl.second_looks import SecondLooks
from crawler.fetch.messages import Response
from crawler.fetch.throttle import Throttle
from crawler.judge.url_filter import UrlFilter
from crawler.site.model import quoting_slots
from crawler.store.database import Database
from crawler.store.frontier import Lease
from crawler.store.plan import Plan
from crawler.store.workers import WorkerSession
from crawler.traps.accounts import TrapAccounts
from crawler.traps.novelty import Novelty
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
        self.second_looks = SecondLooks(db, session, fetcher, self.url_filter.rules, plan.quick)
        self.novelty, self.quoting = Novelty(), quoting_slots(db)
        self.traps = TrapAccounts(
            db, plan.run_id, self.second_looks.random_links, self.url_filter.rules.allowed
        )
        self.recorder = Recorder(db, plan, session, self.links, self.traps)
        self.underway: dict[str, Lease] = {}
        """By URL, from the request until the observation is with the recorder."""
        self._observer = Observer(
            self.url_filter.rules, self.options_hash, reads_extras(options), options.documents
        )

    def observe(self, url: str, response: Response) -> Observation:
        return self._observer.observe(self.underway[url], response)

    def save(self, observation: Observation) -> None:
        del self.underway[observation.lease.url]
        self.recorder.add(observation)
        self.throttle.wake()
