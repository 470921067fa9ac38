"""Marks a page that repeats the host's not-found page, or only what other pages have said.

Which of several equal pages is listed waits for the end of the run, so that it does not depend on
the order of their answers.
"""

from crawler.crawl.observation import Observation
from crawler.page.model import Page
from crawler.pipelines.base import Pipeline
from crawler.reasons import Reason
from crawler.store.pages import Answer
from crawler.store.traps import Barren
from crawler.traps.watch import COST_OF_A_COPY
from crawler.urls.site import origin_of


class DedupePipeline(Pipeline):
    def process(self, item: Observation) -> None:
        job, url, answer, page = self.job, item.lease.url, item.answer, item.page
        if answer is None:
            return
        answer.barren = item.lease.barren
        if url == job.plan.start or job.url_filter.rules.allowed(url):
            answer.barren = None
            if page:
                job.novelty.is_new(url, page.title, page.content, ())
                job.novelty.is_sign_in(page.content, is_new=True)
                job.second_looks.consider(item, page)
            return
        if page and answer.reason is None:
            self._mark_non_page(url, answer, page)
        # A missing page, or one that is too large, says nothing of its family.
        if answer.reason not in (Reason.NOT_FOUND, Reason.TOO_LARGE, Reason.UNREADABLE):
            self._weigh(item, answer)

    def _mark_non_page(self, url: str, answer: Answer, page: Page) -> None:
        soft_404 = self.job.hosts.soft_404s.get(origin_of(url))
        if soft_404 and soft_404.matches(page, url):
            answer.reason = Reason.SOFT_404.value
        elif page.search_field:
            answer.reason, answer.detail = Reason.SEARCH.value, page.search_field[:100]

    def _weigh(self, item: Observation, answer: Answer) -> None:
        job, lease, page = self.job, item.lease, item.page
        is_unlistable = bool(answer.reason or (page and "*" in page.noindex)) or bool(
            job.url_filter.rules.unlisted(lease.url)
        )
        is_new, is_form = page is None, False
        if page and not is_unlistable:
            ignored = job.second_looks.noise.slots(lease.url, page.content.blocks)
            if job.traps.watch.may_skip(lease.url, is_answered=False):
                # On a later night this process has not read the pages that a trap's lists quote.
                ignored |= job.quoting.slots(page.content.blocks)
            is_new = job.novelty.is_new(lease.url, page.title, page.content, ignored)
            job.quoting.add(page.content.blocks, is_barren=not is_new)
            is_form = job.novelty.is_sign_in(page.content, is_new)
            # The canonical of a page with text of its own may yet prove to be a mistake.
            is_unlistable = bool(answer.target) and not is_new
            if not is_unlistable:
                job.second_looks.consider(item, page)
        # A later read has less to go by, since this process has not seen the whole site.
        was_unlistable = lease.barren == Barren.UNLISTABLE
        item.is_first_read = lease.options_hash is None or (was_unlistable and not is_unlistable)
        if not item.is_first_read:
            return
        answer.barren = None
        if answer.body_hash and job.novelty.is_copy(answer.body_hash):
            item.cost = COST_OF_A_COPY
        if is_unlistable or is_form or not is_new:
            answer.barren = Barren.UNLISTABLE if is_unlistable else Barren.REPEAT
            item.is_wasted = is_unlistable or is_form
            job.traps.watch.expect(lease.url, item.cost, item.is_wasted)
