"""A site's store, opened for reading, with the runs that its contents come from."""

from collections.abc import Iterator
from functools import cached_property

from crawler.config.options import CrawlOptions
from crawler.errors import UsageError
from crawler.i18n import _
from crawler.store import census, metadata, pushes, runs
from crawler.store import plan as plans
from crawler.store.database import Database
from crawler.store.runs import Run
from crawler.summary import PublishedFile, Summary


class Records:
    """It takes no lock, so it can be read while a crawl is running."""

    def __init__(self, db: Database, name: str, timezone: str) -> None:
        self.db, self.timezone = db, timezone
        self.plan = plans.load(db)
        """None until a run has reached the site."""
        self.site = self.plan.origin + self.plan.folder if self.plan else name
        self.latest = runs.latest(db)

    @cached_property
    def history(self) -> list[Run]:
        return runs.history(self.db)

    @cached_property
    def concluded(self) -> Run | None:
        """The last run that was published or held back."""
        return next((run for run in self._newest_first() if run.summary), None)

    @property
    def summary(self) -> Summary | None:
        return self.concluded.summary if self.concluded else None

    @cached_property
    def files(self) -> list[PublishedFile]:
        """What is published now."""
        summaries = (run.summary for run in self._newest_first() if run.summary)
        return next((summary.files for summary in summaries if summary.files), [])

    @cached_property
    def options(self) -> CrawlOptions:
        return CrawlOptions.model_validate(self.plan.options if self.plan else {"site": self.site})

    @cached_property
    def profiles(self) -> tuple[str, ...]:
        return tuple(metadata.get(self.db, "profiles") or self.options.profiles)

    def listed(self, profile: str | None) -> Iterator[str]:
        profile = profile or self.profiles[0]
        if profile not in self.profiles:
            message = _("{site} has no files for {profile}. Choose one of: {names}.")
            names = ", ".join(self.profiles)
            raise UsageError(message.format(site=self.site, profile=profile, names=names))
        return census.in_file_order(self.db, profile)

    @property
    def pushes_to_baidu(self) -> bool:
        """A site that is crawled for Google alone has no backlog worth a mention."""
        return "baidu" in self.profiles or pushes.has_pushed(self.db, pushes.BAIDU)

    def _newest_first(self) -> Iterator[Run]:
        """The latest run is nearly always the one wanted, and then no other is read."""
        if self.latest:
            yield self.latest
            yield from self.history
