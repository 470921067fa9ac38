"""Following stored redirects to their end."""

from dataclasses import dataclass

from crawler.fetch.retries import MOST_REDIRECTS
from crawler.hashing import url_key
from crawler.i18n import unpack
from crawler.reasons import Reason
from crawler.store.database import Database


@dataclass
class Hop:
    url: str
    answer: str | None
    """A status, "meta refresh" or a failure. None where it was not requested."""


def redirect_chain(db: Database, url: str) -> list[Hop]:
    """From `url` to where it leads. In a loop, the last URL repeats an earlier one."""
    query = (
        "SELECT reason, detail, target, status, failure FROM pages"
        " LEFT JOIN answers ON page_id = id WHERE key = ?"
    )
    chain: list[Hop] = []
    while len(chain) <= MOST_REDIRECTS + 1 and not is_loop(chain):
        reason, detail, target, status, failure = db.row(query, url_key(url)) or (None,) * 5
        is_redirect = reason == Reason.REDIRECT
        answer = detail if is_redirect else failure or (status and str(status))
        chain.append(Hop(url, unpack(answer)))
        if not (is_redirect and target):
            break
        url = target
    return chain


def is_loop(chain: list[Hop]) -> bool:
    return len({hop.url for hop in chain}) < len(chain)
