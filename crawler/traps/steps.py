"""Links to the next page of a list, or to another page of the same mould."""

from crawler.traps.address import Address, numbers_in
from crawler.traps.budgets import Trust
from crawler.traps.case import Case

_NEAR = 31


def sort_steps(case: Case) -> None:
    page = case.address
    pager = [url for url, to in case.outward.items() if _turns_page(page, to)]
    if pager:
        case.series = case.outward[pager[0]].series  # A first page seldom has a number.
    case.claim(Trust.PAGES, pager)
    if page.numbered:
        return
    alike = [url for url, to in case.outward.items() if _is_alike(page, to)]
    own = numbers_in(case.visit.url)
    far = [url for url in alike if url in case.unknown and not _is_near(own, numbers_in(url))]
    # A chain goes on to its neighbours. A tree of hubs fans out, and is wide before it has text.
    case.claim(Trust.BRANCHES if len(far) > 1 else Trust.STEPS, alike)


def _turns_page(page: Address, to: Address) -> bool:
    if page.numbered:
        return to.series == page.series
    return to.numbered and to.terms == page.terms


def _is_alike(page: Address, to: Address) -> bool:
    if to.shape == page.shape:
        return True
    return (
        to.pattern == page.pattern
        and len(page.segments) == len(to.segments) > 1
        and page.segments[:-1] == to.segments[:-1]
        and page.segments[-1].isalpha()
        and to.segments[-1].isalpha()
        and page.segments != to.segments
    )


def _is_near(own: list[int], others: list[int]) -> bool:
    gaps = [abs(mine - theirs) for mine, theirs in zip(own, others, strict=False)]
    return 0 < max(gaps, default=0) <= _NEAR
