"""The crawler's HTTP client, called from a plain test."""

import asyncio

from crawler.config.options import CrawlOptions
from crawler.fetch.curl import Client
from crawler.fetch.messages import Request


def options_with(**values):
    return CrawlOptions(site="example.test", **values)


def fetch_all(*requests, together=False, **options):
    """The responses that one client gets to `requests`, which may be plain URLs."""
    requests = [Request(request) if isinstance(request, str) else request for request in requests]

    async def run():
        client = Client(options_with(**options))
        try:
            if together:
                return await asyncio.gather(*map(client.fetch, requests))
            return [await client.fetch(request) for request in requests]
        finally:
            await client.close()

    return asyncio.run(run())


def fetch(request, **options):
    return fetch_all(request, **options)[0]
