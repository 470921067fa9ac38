"""The program behind `--workers`. It reads its orders from standard input."""

import json
import sys

from crawler import debug_log, memory
from crawler.children import parent_is_gone
from crawler.config.options import CrawlOptions
from crawler.crawl.worker import Worker
from crawler.engine.launch import launch, load_settings
from crawler.errors import Exit, SitecombError
from crawler.i18n import _
from crawler.printable import printable

if __name__ == "__main__":
    memory.tune()
    try:
        # A coordinator that was killed before it needed this worker leaves no orders.
        orders = json.loads(sys.stdin.readline() or sys.exit())
        # Not `parse`, which would add options from the environment.
        options = CrawlOptions.model_validate(orders["options"])
        if orders["verbose"]:
            debug_log.write_to(sys.stdout, for_coordinator=True)
        worker = Worker(options, orders["coordinator"], orders["name"], is_orphan=parent_is_gone)
        launch(worker, load_settings())
    except SitecombError as error:
        print(printable(_("A worker stopped: {problem}").format(problem=error)), file=sys.stderr)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
