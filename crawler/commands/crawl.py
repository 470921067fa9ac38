"""`scrapy crawl sitemap -a site=SITE`, with sitecomb's summary and exit codes."""

import argparse
import logging
import sys
from typing import Any, cast

from scrapy.commands import crawl

from crawler.config.options import parse_options
from crawler.crawl.coordinator import Coordinator
from crawler.crawl.node import worker_on_node
from crawler.crawl.role import Role
from crawler.engine.launch import start_error
from crawler.engine.settings_check import obey
from crawler.errors import Exit, SitecombError
from crawler.printable import printable
from crawler.spiders.sitemap import SitemapSpider
from crawler.wording import summary_lines


class CrawlCommand(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != [SitemapSpider.name]:
            super().run(args, opts)
            return
        try:
            lines = self._crawl(opts.spargs)
        except SitecombError as error:
            lines, self.exitcode = str(error).splitlines(), error.exit_code
            if "_job" in opts.spargs:
                logging.getLogger(__name__).error("%s", error)  # Into the job's log file.
        except KeyboardInterrupt:
            lines, self.exitcode = [], Exit.INTERRUPTED
        for line in lines:
            print(printable(line), file=sys.stderr)

    def _crawl(self, values: dict[str, str]) -> list[str]:
        process = self.crawler_process
        assert process
        # Scrapy filters in its handler, so each page's debug records would be made for nothing.
        logging.getLogger("crawler").setLevel(process.settings["LOG_LEVEL"])
        role: Role
        # Scrapyd names each of its jobs. A job is only ever a worker, whatever else it is told.
        if job_id := values.get("_job"):
            role = worker_on_node(values.get("site", ""), job_id, values.get("release"))
        else:
            role = Coordinator(obey(process.settings, parse_options(values), values))
        crawler = process.create_crawler(SitemapSpider)
        crawling: Any = process.crawl(crawler, role=role)
        process.start()
        if not crawling.cancelled() and (error := crawling.exception()):
            raise start_error(error)
        spider = cast(SitemapSpider, crawler.spider)
        if job_id and not spider.error:
            return []
        if spider.error or not spider.summary:
            raise spider.error or KeyboardInterrupt
        self.exitcode = spider.summary.exit_code
        return summary_lines(spider.summary)
