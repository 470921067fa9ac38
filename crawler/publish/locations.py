"""Former names, until crawl/ has moved to exporters/places.py and publish/folder.py."""

from crawler.exporters.places import check_options, place
from crawler.publish.folder import check_folders

__all__ = ["check_folders", "check_options", "place"]
