"""Hands each observation to the recorder. Only its commit feeds the frontier."""

from crawler.crawl.observation import Observation
from crawler.pipelines.base import Pipeline


class SavePipeline(Pipeline):
    def process_item(self, item: Observation) -> Observation:
        self.job.save(item)
        return item
