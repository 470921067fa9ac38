"""Keeps the dates of a page that can be true, and the validators for the next run."""

from crawler.crawl.observation import Observation
from crawler.fetch.validators import validators_of
from crawler.page.times import header_time
from crawler.pipelines.base import Pipeline


class LastModifiedPipeline(Pipeline):
    def process(self, item: Observation) -> None:
        answer, response = item.answer, item.response
        if answer is None or answer.status != 200:
            return
        if item.page:
            answer.modified, answer.published, answer.dates = item.page.dates
        # A rendered page's headers describe the app's shell, not the data that it loads.
        if not response.rendered:
            answer.header_time = header_time(response.headers, answer.answered_at)
            answer.etag, answer.last_modified = validators_of(response, answer.header_time)
