"""One run: reach the site, plan the pass, feed the spider from the frontier, record what comes."""
