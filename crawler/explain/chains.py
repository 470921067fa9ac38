"""Following stored redirects to their end."""

from dataclasses import dataclass

from crawler.fetch.retries import MOST_REDIRECTS
from crawler.reasons import Reason
from crawler.store import evidence
from crawler.store.database import Database


@dataclass
class Hop:
    url: str
    answer: str | None
    """A status, "meta refresh" or a failure. None where it was not requested."""


def redirect_chain(db: Database, url: str) -> list[Hop]:
    """From `url` to where it leads. In a loop, the last URL repeats an earlier one."""
    chain: list[Hop] = []
    while len(chain) <= MOST_REDIRECTS + 1 and not is_loop(chain):
        page = evidence.of_page(db, url)
        is_redirect = page.reason == Reason.REDIRECT
        status = str(page.status) if page.status else None
        chain.append(Hop(url, page.detail if is_redirect else page.failure or status))
        if not (is_redirect and page.target):
            break
        url = page.target
    return chain


def is_loop(chain: list[Hop]) -> bool:
    return len({hop.url for hop in chain}) < len(chain)
