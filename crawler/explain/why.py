"""Which store to ask about a URL."""

import re
from contextlib import suppress
from typing import NamedTuple

from crawler.errors import SitecombError
from crawler.explain.evidence import Evidence
from crawler.explain.model import Explanation
from crawler.explain.spelling import match, spellings_of
from crawler.explain.stores import Stores
from crawler.i18n import _
from crawler.judge.url_filter import UrlFilter
from crawler.urls.site import host_of, same_domain

_HASH_ROUTE = re.compile(r"#!?/.|#!.")


class _SiteAnswer(NamedTuple):
    merit: tuple[bool, bool, bool]
    about: Explanation


def why(typed: str, stores: Stores) -> Explanation:
    """The site that knows the URL answers, else one that could have, else one on its domain."""
    urls = spellings_of(typed)
    likely = stores.likely(urls[0])
    answers = [answer for key in likely if (answer := _answer_of(stores, key, urls))]
    if not any(any(answer.merit) for answer in answers):
        for key in stores.every():
            with suppress(SitecombError):
                if key not in likely and (answer := _answer_of(stores, key, urls)):
                    answers.append(answer)
    if not answers:
        message = _("No crawl of {host} has been kept here. Run `sitecomb crawl` or check --state.")
        raise SitecombError(message.format(host=host_of(urls[0])))
    about = max(answers, key=lambda answer: answer.merit).about
    about.hash_route = bool(_HASH_ROUTE.search(typed))
    return about


def _answer_of(stores: Stores, key: str, urls: list[str]) -> _SiteAnswer | None:
    with stores.open(key) as records:
        if not (records.plan and same_domain(records.plan.origin, urls[0])):
            return None
        url_filter = UrlFilter(records.db, records.plan, records.options)
        found = match(records.db, url_filter.rules, urls)
        about = Evidence(records, url_filter, found).explanation(urls[0])
        return _SiteAnswer((about.known, found.in_scope, bool(found.similar)), about)
