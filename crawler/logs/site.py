"""What the last crawl left that logs are read against."""

from crawler.config.options import CrawlOptions
from crawler.errors import SitecombError
from crawler.i18n import _
from crawler.judge.url_filter import UrlFilter
from crawler.store import metadata, plan, runs
from crawler.store.database import Database
from crawler.urls.site import same_host, target_of

_RUNS_SEARCHED = 50


class CrawledSite:
    def __init__(self, db: Database) -> None:
        loaded = plan.load(db)
        if loaded is None:
            raise SitecombError(_("No crawl has reached this site yet. Run `sitecomb crawl`."))
        self.db, self.plan = db, loaded
        self.options = CrawlOptions.model_validate(loaded.options)
        self.url_filter = UrlFilter(db, loaded, self.options)
        self.profiles: list[str] = metadata.get(db, "profiles") or list(self.options.profiles)
        summaries = (run.summary for run in runs.history(db, _RUNS_SEARCHED) if run.summary)
        files = next((summary.files for summary in summaries if summary.files), [])
        self.own_files = {self._spelled(file.url): file for file in files}
        """The published files, by the URL that a visit to each is kept under."""

    def is_logged(self, url: str) -> bool:
        """Whether this site's log would show a visit to `url`."""
        return url.startswith(self.plan.origin + "/") or bool(self.url_filter.rules.normalise(url))

    def _spelled(self, url: str) -> str:
        return self.plan.origin + target_of(url) if same_host(url, self.plan.origin) else url
