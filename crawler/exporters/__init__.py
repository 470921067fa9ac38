"""Entries in, sitemap files out."""

from crawler.exporters.markup import is_ours

__all__ = ["is_ours"]
