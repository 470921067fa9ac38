"""Telling a site that is down from one with some broken pages."""

import asyncio
import time

from crawler.crawl.job import Job
from crawler.fetch.messages import Request
from crawler.fetch.retries import is_failure
from crawler.store import pages

_CANARY_TIMEOUT = 15


async def site_is_down(job: Job) -> bool:
    """After a row of failures, request a page that worked before and see whether it still does."""
    throttle, now = job.throttle, time.time()
    if throttle.paused_until > now:
        return throttle.is_sent_away
    failures, seconds = throttle.failures_in_a_row, now - throttle.failing_since
    if not throttle.is_out_of_patience and not (failures >= 20 and seconds >= 8):
        return False
    job.recorder.commit()
    if (canary := pages.healthy_example(job.db)) is None or job.url_filter.refusal(canary):
        return failures >= 3 and seconds >= 40
    try:
        async with asyncio.timeout(_CANARY_TIMEOUT + 2 * throttle.interval):
            response = await job.fetcher.once(Request(canary))
    except TimeoutError:
        return True
    if not is_failure(response):
        throttle.reset()
    return is_failure(response)
