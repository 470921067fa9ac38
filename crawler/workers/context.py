"""What heartbeats and pools need to know of the process that they serve."""

from typing import Protocol

from crawler.config.options import CrawlOptions
from crawler.fetch.throttle import Throttle
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.store.workers import WorkerSession


class WorkerContext(Protocol):
    options: CrawlOptions
    db: Database
    plan: Plan
    session: WorkerSession
    throttle: Throttle
