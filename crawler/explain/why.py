"""Which store to ask about a URL."""

import re
from contextlib import suppress
from typing import NamedTuple

from crawler.errors import SitecombError
from crawler.explain.evidence import Evidence
from crawler.explain.model import Explanation
from crawler.explain.spelling import match, readings
from crawler.explain.stores import Stores
from crawler.i18n import _
from crawler.judge.gate import Gate
from crawler.urls.site import host_of, same_domain

_HASH_ROUTE = re.compile(r"#!?/.|#!.")


class _Answer(NamedTuple):
    merit: tuple[bool, bool, bool]
    about: Explanation


def why(typed: str, stores: Stores) -> Explanation:
    """The site that knows the URL answers, else one that could have, else one on its domain."""
    urls = readings(typed)
    likely = stores.likely(urls[0])
    answers = [answer for key in likely if (answer := _ask(stores, key, urls))]
    if not any(any(answer.merit) for answer in answers):
        for key in stores.every():
            with suppress(SitecombError):
                if key not in likely and (answer := _ask(stores, key, urls)):
                    answers.append(answer)
    if not answers:
        message = _("No crawl of {host} has been kept here. Run `sitecomb crawl` or check --state.")
        raise SitecombError(message.format(host=host_of(urls[0])))
    about = max(answers, key=lambda answer: answer.merit).about
    about.hash_route = bool(_HASH_ROUTE.search(typed))
    return about


def _ask(stores: Stores, key: str, urls: list[str]) -> _Answer | None:
    with stores.open(key) as records:
        if not (records.plan and same_domain(records.plan.origin, urls[0])):
            return None
        gate = Gate(records.db, records.plan, records.options)
        found = match(records.db, gate.rules, urls)
        about = Evidence(records, gate, found).explanation()
        return _Answer((about.known, found.in_scope, bool(found.similar)), about)
