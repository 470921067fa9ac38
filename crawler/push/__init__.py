"""Telling search engines about new URLs. It reads the store, and knows nothing of the crawl."""
