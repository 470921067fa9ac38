"""Requests: transport, cookie gates, robots.txt, throttling and retries."""
