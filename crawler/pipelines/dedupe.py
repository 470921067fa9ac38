"""Marks what makes two addresses one page: the same bytes, or the host's not-found page.

Which of several identical pages is listed waits for the end of the run, so that it does not depend
on the order of their answers.
"""

from crawler.crawl.observation import Observation
from crawler.hashing import hash64
from crawler.page.missing import soft_404_signature
from crawler.pipelines.base import Pipeline
from crawler.reasons import Reason
from crawler.urls.site import origin_of


class DedupePipeline(Pipeline):
    def process(self, item: Observation) -> None:
        if item.answer and item.page:
            item.answer.body_hash = hash64(item.response.body)
            if item.answer.reason is None and self._is_soft_404(item):
                item.answer.reason = Reason.SOFT_404.value

    def _is_soft_404(self, item: Observation) -> bool:
        job, url = self.job, item.lease.url
        missing = job.hosts.missing.get(origin_of(url))
        if missing is None or url == job.plan.start or job.url_filter.rules.allowed(url):
            return False
        return soft_404_signature(item.response.body, url, item.response.headers) == missing
