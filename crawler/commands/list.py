"""`scrapy list`. Its output is the only thing that Scrapyd's API tells of a node's code."""

import argparse
import os

from scrapy.commands import list as stock


class ListCommand(stock.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.workers.release import LABEL, release
        from crawler.workers.scrapyd import PROJECT

        super().run(args, opts)
        if os.environ.get("SCRAPY_PROJECT") == PROJECT:
            print(LABEL + release())
