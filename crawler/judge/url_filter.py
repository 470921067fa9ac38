"""The verdicts that an address has before any request: scope, the user's rules and robots.txt."""

from crawler.config.options import CrawlOptions
from crawler.exporters.profiles import PROFILES
from crawler.fetch.robots import Robots
from crawler.judge.spelling import Spelling
from crawler.reasons import Reason, Verdict
from crawler.store import hosts
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.urls.rules import UrlRules
from crawler.urls.site import origin_of


def robot_name(options: CrawlOptions) -> str:
    """The name whose robots.txt rules decide what is requested."""
    return options.robots_as or "sitecomb"


class UrlFilter:
    def __init__(self, db: Database, plan: Plan, options: CrawlOptions) -> None:
        self.rules = UrlRules(plan.origin, plan.folder, options)
        self.spelling = Spelling(db, plan.run_id, self.rules.learned)
        self.robot = robot_name(options)
        self._db = db
        self._start = plan.start
        self._robots: dict[str, Robots | None] = {}

    def robots(self, origin: str) -> Robots | None:
        """None where the host's robots.txt has not been read."""
        if origin not in self._robots:
            host = hosts.get(self._db, origin)
            self.learn(origin, host and host.robots)
        return self._robots[origin]

    def learn(self, origin: str, robots_txt: bytes | None) -> None:
        self._robots[origin] = None if robots_txt is None else Robots(robots_txt)

    def refusal(self, url: str) -> Verdict | None:
        """Why the URL is not requested."""
        return self.refusal_by_rules(url) or self.refusal_by_robots(url, self.robot)

    def refusal_by_rules(self, url: str) -> Verdict | None:
        # A known address with a learned parameter counts until its twin has taken its place.
        if (tidied := self.rules.tidy(url)) != url and url != self._start:
            return Verdict(Reason.OUT_OF_SCOPE, tidied or "")
        return self.rules.refusal(url)

    def refusal_by_robots(self, url: str, robot: str) -> Verdict | None:
        robots = self.robots(origin_of(url))
        if robots and (line := robots.forbids(url, robot)):
            return Verdict(Reason.ROBOTS, f"{line} ({robot})")
        return None

    def verdict(self, url: str, profile: str) -> Verdict | None:
        """Why the URL is not listed, whatever it answers."""
        return (
            self.refusal(url)
            or self.refusal_by_robots(url, PROFILES[profile].robot)
            or self.rules.unlisted(url)
        )
