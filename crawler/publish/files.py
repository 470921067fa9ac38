"""Former names, until build.py and crawl/conclude.py have moved to exporters/."""

from typing import Any

from crawler.exporters.entry import Sitemap
from crawler.exporters.files import Published, write_files
from crawler.exporters.places import check_options, place
from crawler.publish.folder import check_folders

__all__ = ["Sitemap", "check_folders", "check_options", "place", "publish"]


def publish(
    *args: Any, mobile: bool = False, news: str | None = None, extensions: bool = False, **more: Any
) -> Published:
    return write_files(*args, **more)
