"""Hands each observation to the recorder. Only its commit feeds the frontier."""

from crawler.crawl.observation import Observation
from crawler.pipelines.base import Pipeline


class SavePipeline(Pipeline):
    def process(self, item: Observation) -> None:
        self.job.save(item)
