"""What the spider yields for each response or failure, and the pipelines complete."""

import json
import time
from dataclasses import dataclass, field

from crawler.fetch.messages import Response, TransportError
from crawler.fetch.retries import GONE, REDIRECTS, describe, is_failure
from crawler.page.charset import page_encoding
from crawler.page.content import read_content
from crawler.page.model import Page
from crawler.page.read import read_page
from crawler.reasons import Reason
from crawler.store.frontier import Lease
from crawler.store.pages import Answer, Rendered


@dataclass(slots=True, repr=False)
class Observation:
    lease: Lease
    response: Response
    failure: str | None = None
    answer: Answer | None = None
    """None after a failure or a 304, which leave the stored answer as it is."""
    page: Page | None = None
    link_ids: set[int] = field(default_factory=set)
    link_urls: list[str] = field(default_factory=list)
    """Links whose ids this process does not remember."""


def observe(lease: Lease, response: Response, options_hash: int, extras: bool) -> Observation:
    if is_failure(response):
        return Observation(lease, response, failure=describe(response))
    if response.status == 304 and lease.options_hash == options_hash:
        return Observation(lease, response)
    now = time.time()
    answer = Answer(lease.page_id, int(now), options_hash, response.status)
    if reason := _reason(response):
        answer.reason = reason.value
        answer.detail = _detail(response, reason)
        return Observation(lease, response, answer=answer)
    page = read_page(
        response.body,
        lease.url,
        response.headers,
        now=now,
        extras=extras,
        rendered=response.rendered,
    )
    _copy_facts(page, answer)
    if response.rendered:
        _judge_rendered(response, lease.url, page, answer)
    return Observation(lease, response, answer=answer, page=page)


def _reason(response: Response) -> Reason | None:
    if response.status == 200:
        if response.transport_error is TransportError.TOO_LARGE:
            return Reason.TOO_LARGE
        return None if response.is_html else Reason.NOT_HTML
    if response.status in GONE:
        return Reason.NOT_FOUND
    if response.status in REDIRECTS and "location" in response.headers:
        return Reason.REDIRECT
    return Reason.HTTP_STATUS


def _detail(response: Response, reason: Reason) -> str:
    if reason is Reason.NOT_HTML:
        return response.headers.get("content-type", "")[:100]
    return "script" if response.rendered else describe(response)


def _judge_rendered(response: Response, url: str, page: Page, answer: Answer) -> None:
    sent = read_content(response.source, page_encoding(response.source, url, response.headers))
    is_needed = 2 * sent.length < page.text_length
    answer.rendered = (Rendered.NEEDED if is_needed else Rendered.YES).value
    if response.is_not_found:
        answer.reason = Reason.SOFT_404.value


def _copy_facts(page: Page, answer: Answer) -> None:
    answer.fingerprint, answer.sketch = page.fingerprint, page.sketch
    answer.text_length, answer.title = page.text_length, page.title[:200]
    answer.article, answer.device = int(page.is_article), page.device
    if page.noindex:
        answer.noindex = json.dumps(page.noindex)
    if page.extras:
        answer.extras = json.dumps(page.extras, sort_keys=True)
    if page.is_directory:
        answer.reason = Reason.DIRECTORY.value
    elif page.is_shell:
        answer.reason = Reason.APP_SHELL.value
