"""Crawls in the test's own process, which is quick and lets the test move the clock."""

from contextlib import closing
from unittest.mock import patch

from crawler import api
from crawler.config.options import parse_options
from crawler.crawl import not_found
from crawler.store.location import locate, stored_keys
from tests.support.command import Command

DAY = 86_400


class Nightly(Command):
    def __init__(self, folder, site, clock):
        super().__init__(folder, site)
        self.clock = clock
        self.pause = 0.005
        """Before a doubtful answer is requested again."""

    def __call__(self, days_later=0, hold=None, **options):
        """Crawl, and require the `hold`: None, a `Hold`, "any" or "perhaps"."""
        self.clock.shift(days_later * DAY)
        self.site.visits.clear()
        usual = {"site": self.site.origin, "output": self.output, "state": str(self.state)}
        with patch.object(not_found, "PAUSE", self.pause):
            summary = api.crawl(parse_options(usual | {"workers": 1} | options))
        assert hold in (summary.hold, summary.hold and "any", "perhaps"), summary
        return summary

    def lastmods(self):
        return {key: entry.get("lastmod") for key, entry in self.entries().items()}

    def store(self):
        (key,) = stored_keys(str(self.state))
        return closing(locate(str(self.state), key).open())
