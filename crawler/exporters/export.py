"""All the files of one host for one engine, from one pass over its entries."""

from crawler.chunks import chunks
from crawler.exporters.lists import ListWriter
from crawler.exporters.news import NewsWriter
from crawler.exporters.text import TextWriter
from crawler.exporters.urlset import UrlsetWriter
from crawler.exporters.writer import Export, Writer

WRITERS: tuple[type[Writer], ...] = (UrlsetWriter, TextWriter, NewsWriter, ListWriter)
KINDS = {kind: advice for writer in WRITERS for kind, advice in writer.kinds.items()}
"""In the order in which the summary names the files."""

_BATCH = 250


def write_all(export: Export) -> bool:
    """Returns whether one txt file would hold what XML needed several for."""
    writers = [writer(export) for writer in WRITERS if writer.is_wanted(export)]
    urls = txt_bytes = 0
    for batch in chunks(export.sitemap.entries, _BATCH):
        urls += len(batch)
        txt_bytes += len("\n".join([entry[0] for entry in batch]).encode()) + 1
        for writer in writers:
            writer.add(batch)
    for writer in writers:
        writer.close()
    most_urls = min(export.options.max_urls_per_file, export.profile.max_urls)
    return export.xml_needs_several and urls <= most_urls and txt_bytes < export.profile.max_bytes
