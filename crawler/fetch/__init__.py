"""Asking the site for pages: transport, robots.txt, pacing and retries."""
