"""The program behind `--workers`. It reads its orders from standard input."""

import json
import os
import sys

from crawler.config.options import CrawlOptions
from crawler.crawl.follower import Follower
from crawler.crawl.launch import launch
from crawler.errors import Exit, SitecombError

if __name__ == "__main__":
    try:
        orders = json.load(sys.stdin)
        # Not `parse`, which would add options from the environment.
        options = CrawlOptions.model_validate(orders["options"])
        launch(Follower(options, orders["lead"], str(os.getpid()), orders["parent"]))
    except SitecombError as error:
        # The lead meets the same trouble, and is the one that reports it.
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
