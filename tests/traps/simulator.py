"""A crawl without a network: the store's part in trap detection, and nothing else."""

import random
import re
from collections import deque
from dataclasses import dataclass, field
from urllib.parse import urljoin

from crawler.traps.watch import TrapWatch, Visit

ORIGIN = "https://example.com"


@dataclass
class Page:
    text: str
    hrefs: list[str]
    unlistable: bool = False


@dataclass
class Crawl:
    """`site` turns a path and query into a Page, or into None for a 404."""

    site: object
    batch: int = 20
    workers: int = 1
    restart_at: int | None = None
    sitemap: tuple[str, ...] = ()
    allowed: object = lambda url: False
    limit: int = 30_000
    answers: dict = field(default_factory=dict)
    links: dict = field(default_factory=dict)
    budgets: dict = field(default_factory=dict)

    def __post_init__(self):
        self.known = dict.fromkeys(ORIGIN + target for target in ("/", *self.sitemap))
        self.random = random.Random(self.batch)

    def night(self):
        """Ask for every known address and all that they lead to; return the requests made."""
        frontier, requests, watches = deque(self.known), 0, None
        while frontier:
            size = min(len(frontier), self.random.randint(1, self.batch))
            if not watches or requests <= (self.restart_at or -1) < requests + size:
                watches = [TrapWatch(self.allowed) for _ in range(self.workers)]
            batch = [frontier.popleft() for _ in range(size)]
            self.random.shuffle(batch)
            watch = self.random.choice(watches)
            watch.load(self.budgets)
            for url in batch:
                frontier.extend(self._visit(watch, url))
            for row, (admitted, refused) in watch.take_spent().items():
                earlier = self.budgets.get(row, (0, 0))
                self.budgets[row] = (earlier[0] + admitted, earlier[1] + refused)
            requests += size
            assert requests < self.limit, f"still going at {url}"
        return requests

    def _visit(self, watch, url):
        page = self.site(url.removeprefix(ORIGIN))
        if page is None:
            return []
        links = list(dict.fromkeys(_resolve(url, href) for href in page.hrefs))
        unknown = [link for link in links if link not in self.known]
        sketch = hash(re.sub(r"-?\d+", "0", page.text))
        body = hash((page.text, *page.hrefs))
        before = self.answers.get(url)
        finding = watch.see(
            Visit(url, sketch, body, page.hrefs, unknown, lambda: links, page.unlistable, before)
        )
        assert set(finding.refused) <= set(unknown)
        self.answers[url], self.links[url] = (sketch, finding.barren), links
        admitted = [link for link in unknown if link not in finding.refused]
        self.known |= dict.fromkeys(admitted)
        return admitted

    @property
    def traps(self):
        return {pattern for pattern, (_, refused) in self.budgets.items() if refused}

    @property
    def kept(self):
        """The pages that are not left out as part of a trap."""
        vouched = {ORIGIN + target for target in self.sitemap}
        for url, (_, barren) in self.answers.items():
            if not barren:
                vouched.update(self.links[url])
        traps = self.traps
        return {
            url.removeprefix(ORIGIN)
            for url, (_, barren) in self.answers.items()
            if barren not in traps or url in vouched
        }


def _resolve(url, href):
    return ORIGIN + href if href.startswith("/") else urljoin(url, href)
