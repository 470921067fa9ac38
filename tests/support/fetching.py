"""The crawler's HTTP client, called from a plain test."""

import asyncio

from crawler.config.options import CrawlOptions
from crawler.fetch.curl import Client
from crawler.fetch.messages import Ask


def options_with(**values):
    return CrawlOptions(site="example.test", **values)


def fetch_all(*asks, together=False, **options):
    """The replies that one client gets to `asks`, which may be plain URLs."""
    asks = [Ask(ask) if isinstance(ask, str) else ask for ask in asks]

    async def run():
        client = Client(options_with(**options))
        try:
            if together:
                return await asyncio.gather(*map(client.fetch, asks))
            return [await client.fetch(ask) for ask in asks]
        finally:
            await client.close()

    return asyncio.run(run())


def fetch(ask, **options):
    return fetch_all(ask, **options)[0]
