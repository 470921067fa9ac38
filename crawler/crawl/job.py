"""What the parts of one crawling process share."""

from crawler.config.options import CrawlOptions
from crawler.crawl.fetcher import Fetcher
from crawler.crawl.hosts import Hosts
from crawler.crawl.linkcache import LinkCache
from crawler.crawl.observation import Observation, observe
from crawler.crawl.recorder import Recorder
from crawler.fetch.messages import Reply
from crawler.fetch.pacing import Pacer
from crawler.judge.gate import Gate
from crawler.store.database import Database
from crawler.store.frontier import Lease
from crawler.store.plan import Plan
from crawler.store.workers import Seat
from crawler.traps.watch import TrapWatch
from crawler.urls.rules import UrlRules


def reads_extras(options: CrawlOptions) -> bool:
    return bool(options.images or options.videos or options.hreflang or options.news)


def reading_of(options: CrawlOptions, folder: str) -> int:
    """Stands for the options that shape a stored answer. Under others, a 304 would hide things."""
    return UrlRules("http://site", folder, options).reading ^ reads_extras(options)


class Job:
    def __init__(
        self,
        options: CrawlOptions,
        db: Database,
        plan: Plan,
        seat: Seat,
        fetcher: Fetcher,
        pacer: Pacer,
    ) -> None:
        self.options, self.db, self.plan, self.seat = options, db, plan, seat
        self.fetcher, self.pacer = fetcher, pacer
        self.reading = reading_of(options, plan.folder)
        self.gate = Gate(db, plan, options)
        self.hosts = Hosts(db, plan, seat, self.gate, fetcher, pacer)
        self.links = LinkCache(plan.origin, self.gate.rules)
        self.recorder = Recorder(db, plan, seat, self.links, TrapWatch(self.gate.rules.allowed))
        self.underway: dict[str, Lease] = {}
        """By URL, from the request until the observation is with the recorder."""
        self._extras = reads_extras(options)

    def observe(self, url: str, reply: Reply) -> Observation:
        return observe(self.underway[url], reply, self.reading, self._extras)

    def save(self, observation: Observation) -> None:
        del self.underway[observation.lease.url]
        self.recorder.add(observation)
        self.pacer.wake()
