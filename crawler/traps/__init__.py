"""Ends the families of addresses that give nothing new, while the crawl is under way."""
