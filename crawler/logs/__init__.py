"""Access logs: what the search engines' spiders fetched."""
