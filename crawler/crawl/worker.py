"""The program behind `--workers`. It reads its orders from standard input."""

import json
import sys

from crawler.config.options import parse_options
from crawler.crawl.follower import Follower
from crawler.crawl.launch import launch
from crawler.errors import SitecombError

if __name__ == "__main__":
    orders = json.load(sys.stdin)
    try:
        launch(Follower(parse_options(orders["options"]), orders["parent"]))
    except SitecombError as error:
        # The lead meets the same trouble, and is the one that reports it.
        sys.exit(error.exit_code)
