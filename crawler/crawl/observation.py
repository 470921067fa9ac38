"""What the spider yields for each response or failure, and the pipelines complete."""

import json
import time
from dataclasses import dataclass, field

from crawler.fetch.messages import Fault, Reply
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
    reply: Reply
    failure: str | None = None
    answer: Answer | None = None
    """None after a failure or a 304, which leave the stored answer as it is."""
    page: Page | None = None
    link_ids: set[int] = field(default_factory=set)
    link_urls: list[str] = field(default_factory=list)
    """Links whose ids this process does not remember."""


def observe(lease: Lease, reply: Reply, reading: int, extras: bool) -> Observation:
    if is_failure(reply):
        return Observation(lease, reply, failure=describe(reply))
    if reply.status == 304 and lease.reading == reading:
        return Observation(lease, reply)
    now = time.time()
    answer = Answer(lease.page_id, int(now), reading, reply.status)
    if reason := _reason(reply):
        answer.reason = reason.value
        answer.detail = _detail(reply, reason)
        return Observation(lease, reply, answer=answer)
    page = read_page(
        reply.body, lease.url, reply.headers, now=now, extras=extras, rendered=reply.rendered
    )
    _copy_facts(page, answer)
    if reply.rendered:
        _judge_rendered(reply, lease.url, page, answer)
    return Observation(lease, reply, answer=answer, page=page)


def _reason(reply: Reply) -> Reason | None:
    if reply.status == 200:
        if reply.fault is Fault.TOO_LARGE:
            return Reason.TOO_LARGE
        return None if reply.is_html else Reason.NOT_HTML
    if reply.status in GONE:
        return Reason.NOT_FOUND
    if reply.status in REDIRECTS and "location" in reply.headers:
        return Reason.REDIRECT
    return Reason.HTTP_STATUS


def _detail(reply: Reply, reason: Reason) -> str:
    if reason is Reason.NOT_HTML:
        return reply.headers.get("content-type", "")[:100]
    return "script" if reply.rendered else describe(reply)


def _judge_rendered(reply: Reply, url: str, page: Page, answer: Answer) -> None:
    sent = read_content(reply.source, page_encoding(reply.source, url, reply.headers))
    is_needed = 2 * sent.length < page.text_length
    answer.rendered = (Rendered.NEEDED if is_needed else Rendered.YES).value
    if reply.is_not_found:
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
