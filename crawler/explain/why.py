"""Which store to ask about a URL."""

import re

from crawler.errors import SitecombError
from crawler.explain.evidence import Evidence
from crawler.explain.model import Explanation
from crawler.explain.spelling import match, readings
from crawler.explain.stores import Stores
from crawler.i18n import _
from crawler.judge.gate import Gate
from crawler.urls.site import host_of, same_domain

_HASH_ROUTE = re.compile(r"#!?/.|#!.")


def why(typed: str, stores: Stores) -> Explanation:
    """The site that knows the URL answers, else one that could have, else one on its domain."""
    urls = readings(typed)
    likely = stores.likely(urls[0])
    best = _best(stores, likely, urls)
    if not (best and best[0]):
        best = _best(stores, [key for key in stores.every() if key not in likely], urls, best)
    if best is None:
        message = _("No crawl of {host} has been kept here. Run `sitecomb crawl` or check --state.")
        raise SitecombError(message.format(host=host_of(urls[0])))
    best[1].hash_route = bool(_HASH_ROUTE.search(typed))
    return best[1]


_Ranked = tuple[int, Explanation]


def _best(
    stores: Stores, keys: list[str], urls: list[str], best: _Ranked | None = None
) -> _Ranked | None:
    for key in keys:
        with stores.open(key) as records:
            if not (records.plan and same_domain(records.plan.origin, urls[0])):
                continue
            gate = Gate(records.db, records.plan, records.options)
            found = match(records.db, gate.rules, urls)
            rank = found.in_scope + (found.page_id is not None)
            if best is None or (rank, bool(found.similar)) > (best[0], bool(best[1].similar)):
                best = rank, Evidence(records, gate, found).explanation()
            if found.page_id is not None:
                break
    return best
