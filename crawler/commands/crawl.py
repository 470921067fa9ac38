"""`scrapy crawl sitemap -a site=SITE`, with sitecomb's summary and exit codes."""

import argparse
import sys
from typing import cast

from scrapy.commands import crawl

from crawler.config.options import parse_options
from crawler.crawl.coordinator import Coordinator
from crawler.crawl.node import worker_on_node
from crawler.errors import Exit, SitecombError
from crawler.printable import printable
from crawler.spiders.sitemap import SitemapSpider
from crawler.wording import summary_lines


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != [SitemapSpider.name]:
            super().run(args, opts)
            return
        try:
            lines = self._crawl(opts.spargs)
        except SitecombError as error:
            lines, self.exitcode = str(error).splitlines(), error.exit_code
        except KeyboardInterrupt:
            lines, self.exitcode = [], Exit.INTERRUPTED
        for line in lines:
            print(printable(line), file=sys.stderr)

    def _crawl(self, values: dict[str, str]) -> list[str]:
        process = self.crawler_process
        assert process
        # Scrapyd names each of its jobs. A job only follows, whatever else it is told.
        job_id, site = values.get("_job"), values.get("site", "")
        role = worker_on_node(site, job_id) if job_id else Coordinator(parse_options(values))
        crawler = process.create_crawler(SitemapSpider)
        process.crawl(crawler, role=role)
        process.start()
        spider = cast(SitemapSpider, crawler.spider)
        if job_id and not spider.error:
            return []
        if spider.error or not spider.summary:
            raise spider.error or KeyboardInterrupt
        self.exitcode = spider.summary.exit_code
        return summary_lines(spider.summary)
