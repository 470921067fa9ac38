"""Reading lists of URLs that others wrote: sitemaps, feeds, text files and tables."""
