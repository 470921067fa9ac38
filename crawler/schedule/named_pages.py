"""`push --url`: the pages that the owner names are listed first, if they are not yet."""

from collections.abc import Sequence

from crawler.api import crawl
from crawler.config.keys import PushKeys
from crawler.config.options import CrawlOptions
from crawler.config.settings import SiteSettings
from crawler.errors import SitecombError, UsageError
from crawler.hashing import url_key
from crawler.i18n import _
from crawler.store import evidence, metadata, pages, push_marks
from crawler.store import plan as plans
from crawler.store.baidu_queue import BaiduQueue
from crawler.store.database import Database
from crawler.summary import Summary
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import absolute
from crawler.urls.rules import UrlRules

_OTHER_PAGES = 10
"""Requests allowed beside the named pages: the start page, redirects, links that are new."""


class NamedPages:
    def __init__(self, site: SiteSettings, is_configured: bool, typed: Sequence[str]) -> None:
        self._location = site.location
        with self._location.open_existing() as db:
            plan, origin = plans.load(db), metadata.get(db, "origin")
            if not (plan and origin):
                message = _("{site} has published nothing yet. Run `sitecomb crawl` first.")
                raise SitecombError(message.format(site=site.name))
            self._options: CrawlOptions = site
            if not is_configured:
                # The files must come out as the last crawl made them, and in its folder.
                output = metadata.get(db, "output") or plan.options.get("output")
                self._options = CrawlOptions.parse(
                    plan.options | {"output": output, "state": site.state}
                )
            self._origin: str = origin
            self._rules = UrlRules(origin, metadata.get(db, "folder") or "/", self._options)
        self.urls = list(dict.fromkeys(map(self._spelled, typed)))

    def _spelled(self, typed: str) -> str:
        text = typed.strip()
        if text.startswith("/"):
            text = self._origin + text
        url = absolute(text) or absolute("http://" + text)
        if url and (normalised := self._rules.normalise(url)):
            return normalised
        message = _("{url} is not an address of {site}. Give --url a page of that site.")
        raise UsageError(message.format(url=without_credentials(typed), site=self._origin))

    def unlisted(self) -> list[str]:
        with self._location.open_existing() as db:
            queue = BaiduQueue(db)
            return [url for url in self.urls if not queue.is_listed(url_key(url))]

    def check(self, keys: PushKeys) -> Summary | None:
        """Request and judge those that are not listed, if any, and publish the files again."""
        if not (unlisted := self.unlisted()):
            return None
        if not self._options.output:
            raise SitecombError(_("The output folder is not known yet. Run `sitecomb crawl` once."))
        for_this_run = {
            "quick": True,
            "max_pages": len(unlisted) + _OTHER_PAGES,
            "workers": 1,
            "nodes": (),
            "accept_changes": False,
        }
        options = self._options.model_copy(update=for_this_run)
        return crawl(options, extra_files=keys.key_file(), only=unlisted)

    def refusals(self) -> dict[str, str]:
        """Why, by URL, for each that may not be pushed."""
        with self._location.open_existing() as db:
            return {url: why for url in self.urls if (why := _refusal(db, url))}


def _refusal(db: Database, url: str) -> str | None:
    queue = BaiduQueue(db)
    if push_marks.is_barred(db, url_key(url)):
        return _("{url} was not pushed, because a rule says push = false.").format(url=url)
    if queue.is_listed(url_key(url)):
        return None
    why = _("not listed")
    if verdict := evidence.verdict_of(db, queue.profile, pages.id_of(db, url)):
        reason, detail = verdict
        why = reason.label + (f" ({detail})" if detail else "")
    return _("{url} was not pushed: {why}.").format(url=url, why=why)
