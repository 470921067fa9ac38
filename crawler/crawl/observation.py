"""What the spider yields for each response or failure, and the pipelines complete."""

import json
import time
from dataclasses import dataclass, field

from crawler.fetch.bodies import is_document
from crawler.fetch.messages import Response, TransportError
from crawler.fetch.pages import page_of
from crawler.fetch.retries import GONE, REDIRECTS, describe, is_failure
from crawler.fetch.validators import validators_of
from crawler.hashing import hash64
from crawler.page import blocks
from crawler.page.model import Page
from crawler.page.read import read_page
from crawler.page.times import header_time
from crawler.page.unavailable import LONGEST_NOTICE, Unavailable, says_unavailable
from crawler.reasons import Reason
from crawler.store.frontier import Lease
from crawler.store.pages import Answer, Rendered
from crawler.urls.credentials import without_credentials
from crawler.urls.resolve import resolve
from crawler.urls.rules import UrlRules

_TELLING_HEADERS = ("content-type", "x-robots-tag", "link", "refresh", "vary", "content-language")


@dataclass(slots=True, repr=False)
class Observation:
    lease: Lease
    response: Response
    failure: str | None = None
    answer: Answer | None = None
    """None after a failure, a 304 or the same body again: the stored answer then stands."""
    page: Page | None = None
    link_ids: set[int] = field(default_factory=set)
    link_urls: list[str] = field(default_factory=list)
    """Links whose ids this process does not remember."""
    is_first_read: bool = False
    """Whether it counts in its family's yield."""
    cost: int = 1
    is_wasted: bool = False


class Observer:
    def __init__(self, rules: UrlRules, options_hash: int, extras: bool, documents: bool) -> None:
        self._selectors, self._options_hash = rules.selectors, options_hash
        self._extras, self._documents = extras, documents

    def observe(self, lease: Lease, response: Response) -> Observation:
        if is_failure(response):
            return Observation(lease, response, failure=describe(response))
        is_comparable = lease.options_hash == self._options_hash
        if response.status == 304 and is_comparable:
            return Observation(lease, response)
        answer = Answer(lease.page_id, int(time.time()), self._options_hash, response.status)
        if reason := _reason(response):
            is_wanted = reason is Reason.NOT_HTML and self._documents
            if not (is_wanted and is_document(response.headers, lease.url)):
                answer.reason, answer.detail = reason.value, _detail(response, reason)
            elif "content-encoding" not in response.headers:
                # Its body is not read, so only its size can show that it was replaced.
                size = response.headers.get("content-length", "")[:20]
                answer.extras = json.dumps({"file_size": size}) if size else None
            return Observation(lease, response, answer=answer)
        answer.body_hash = _body_hash(response, answer.answered_at)
        if answer.body_hash == lease.body_hash and is_comparable and not response.rendered:
            return Observation(lease, response)
        selectors = self._selectors(lease.url)
        if page := page_of(response, lease.url, self._extras, selectors):
            _describe(page, answer)
            if not response.body or response.body.isspace():  # What PHP sends when it dies.
                answer.says_unavailable = Unavailable.YES.value
            answer.latency_ms = round(response.latency * 1000)
            answer.basis = hash64(ascii((*selectors[:2], response.rendered)).encode())
            if response.rendered:
                _describe_rendered(response, page, answer)
        else:
            answer.reason = Reason.UNREADABLE.value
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


def _body_hash(response: Response, now: int) -> int:
    """Covers all that an answer is made from, so that an equal hash is as good as a 304."""
    headers = response.headers
    validators = validators_of(response, header_time(headers, now))
    told = repr((validators, *map(headers.get, _TELLING_HEADERS)))
    return hash64(response.body) ^ hash64(told.encode())


def _describe(page: Page, answer: Answer) -> None:
    content = page.content
    answer.blocks = blocks.pack(content.blocks)
    # These stand until the site model has told the page's own content from the template's.
    answer.fingerprint = hash64(answer.blocks)
    answer.sketch = sum(b.masked for b in content.blocks if not b.flags & blocks.TEASERS)
    answer.text_length = content.length
    answer.title, answer.device = page.title[:200], page.device
    answer.article = answer.stated_article = int(page.is_article)
    if page.description:
        answer.description_hash = hash64(page.description.encode(errors="replace"))
    if page.mobile_url and (twin := resolve(page.mobile_url, page.base, page.encoding)):
        answer.mobile_url = without_credentials(twin)
    if answer.text_length < LONGEST_NOTICE:
        answer.says_unavailable = says_unavailable(page.title, content.text).value
    if page.noindex:
        answer.noindex = json.dumps(page.noindex)
    if page.extras:
        answer.extras = json.dumps(page.extras, sort_keys=True)
    if page.is_directory:
        answer.reason = Reason.DIRECTORY.value
    elif page.is_shell:
        answer.reason = Reason.APP_SHELL.value


def _describe_rendered(response: Response, page: Page, answer: Answer) -> None:
    sent = read_page(response.source, page.base, response.headers, now=time.time())
    is_needed = sent.is_shell or 2 * sent.content.length < page.content.length
    answer.rendered = (Rendered.NEEDED if is_needed else Rendered.YES).value
    if response.is_not_found:
        answer.reason = Reason.SOFT_404.value
