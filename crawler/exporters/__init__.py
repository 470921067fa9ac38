"""Entries in, sitemap files out."""
