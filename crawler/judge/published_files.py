"""The URLs in the files that sitecomb wrote, for a run whose state knows nothing of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from crawler.errors import SitecombError
from crawler.exporters.markup import is_ours

_XML = re.compile(r"sitemap(?:-\d+)?\.xml(?:\.gz)?")
_TXT = re.compile(r"sitemap(?:-\d+)?\.txt")
# A txt file can bear no mark, so it counts if it is exactly in the form that sitecomb writes.
_OWN_TXT = re.compile(rb"(?:https?://[!-~]++\n)++")


def published_urls(folder: Path, reads_txt: bool) -> Iterator[str]:
    files = sorted(folder.glob("sitemap*"))
    has_xml = False
    for file in (file for file in files if _XML.fullmatch(file.name)):
        for url in _urls_in_xml(file):
            has_xml = True
            yield url
    for file in files:
        if file.name == "sitemap-long.txt" if has_xml else reads_txt and _TXT.fullmatch(file.name):
            with suppress(OSError):
                if _OWN_TXT.fullmatch(data := file.read_bytes()):
                    yield from data.decode().split()


def _urls_in_xml(file: Path) -> Iterator[str]:
    from crawler.lists.document import unpack
    from crawler.lists.sitemap import read_sitemap

    # A file that cannot be read is no sitemap to protect.
    with suppress(OSError, SitecombError):
        if is_ours(data := unpack(file.read_bytes())):
            yield from (item.loc for item in read_sitemap(data))
