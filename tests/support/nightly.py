"""Crawls in the test's own process, which is quick and lets the test move the clock."""

from contextlib import closing

from crawler import api
from crawler.config.options import parse_options
from crawler.store.location import locate, stored_keys
from tests.support.command import Command

DAY = 86_400


class Nightly(Command):
    def __init__(self, folder, site, clock):
        super().__init__(folder, site)
        self.clock = clock

    def __call__(self, days_later=0, hold=None, **options):
        """Crawl, and require that the run is held back for the reason `hold`, or not at all."""
        self.clock.shift(days_later * DAY)
        self.site.visits.clear()
        usual = {"site": self.site.origin, "output": self.output, "state": str(self.state)}
        summary = api.crawl(parse_options(usual | {"workers": 1} | options))
        assert hold in (summary.hold, summary.hold and "any"), summary
        return summary

    def lastmods(self):
        return {key: entry.get("lastmod") for key, entry in self.entries().items()}

    def store(self):
        (key,) = stored_keys(str(self.state))
        return closing(locate(str(self.state), key).open())
