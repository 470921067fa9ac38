"""Turns raw links, redirects and canonicals into the site's own spelling."""

from crawler.crawl.observation import Observation
from crawler.fetch.retries import MOST_REDIRECTS, redirect_target
from crawler.page.model import Page
from crawler.pipelines.base import Pipeline
from crawler.reasons import Reason
from crawler.store.pages import Answer
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import resolve
from crawler.urls.rules import LONGEST_KEPT


class NormalisePipeline(Pipeline):
    def process(self, item: Observation) -> None:
        answer, page = item.answer, item.page
        if answer is None:
            return
        if page:
            item.link_ids, item.link_urls = self.job.links.split(page)
            if page.refresh is not None:
                self._read_refresh(item, answer, page, page.refresh)
            if page.canonical is not None and answer.target is None:
                self._read_canonical(item, answer, page, page.canonical)
        elif answer.reason == Reason.REDIRECT:
            self._point(item, answer, redirect_target(item.response, item.lease.url))

    def _read_refresh(self, item: Observation, answer: Answer, page: Page, href: str) -> None:
        target = resolve(href, page.base, page.encoding)
        if target and self.job.url_filter.rules.normalise(target) != item.lease.url:
            answer.reason = Reason.REDIRECT.value
            answer.detail = "script" if page.is_script_jump else "meta refresh"
            self._point(item, answer, target)

    def _read_canonical(self, item: Observation, answer: Answer, page: Page, href: str) -> None:
        target = resolve(href, page.base, page.encoding)
        if target is None:
            answer.target = href[:200].replace("\0", "")
        elif (
            target != item.lease.url
            and self.job.url_filter.rules.normalise(target) != item.lease.url
        ):
            self._point(item, answer, target)

    def _point(self, item: Observation, answer: Answer, target: str | None) -> None:
        if target is None:
            return
        normalised = self.job.url_filter.rules.normalise(target)
        answer.target = normalised or without_credentials(target)[:LONGEST_KEPT]
        if normalised and (answer.reason != Reason.REDIRECT or item.lease.hops < MOST_REDIRECTS):
            item.link_urls.append(normalised)
