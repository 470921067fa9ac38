"""Undoes the answers that are not to be believed, so that those pages count as failures."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.judge.stand_ins import StandIns
from crawler.store import dead_links, earlier, links, metadata, pages, runs, stand_ins
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.urls.rules import UrlRules

_UNCONFIRMED = "unconfirmed: 404"


class SetAside(NamedTuple):
    pages: int
    hides_the_site: bool
    """The crawl began at a stand-in, and no earlier answer of that page is known."""


def set_aside_unconfirmed(db: Database, plan: Plan) -> None:
    """A 404 that could not be confirmed must neither remove a page nor make a dead link."""
    ids = [page.id for page in dead_links.unconfirmed(db) if page.would_be_dead]
    for chunk in chunks(ids):
        _fail(db, plan, dict.fromkeys(chunk, _UNCONFIRMED))


def set_aside_stand_ins(db: Database, plan: Plan, rules: UrlRules) -> SetAside:
    """A page that nothing links to any more is a soft 404 instead."""
    found = StandIns(db, plan, rules)
    if not found.ids:
        return SetAside(0, False)
    found.remember()
    start = stand_ins.at(db, plan.start)
    hides_the_site = bool(
        start and not start.is_listed and not start.before and start.id in found.ids | found.targets
    )
    finds = _found_through(db, found.ids, plan.first_new_id)
    unlinked = _unlinked(db, found.ids | finds, found.ids)
    pages.delete(db, unlinked & finds)
    ids = found.ids - (unlinked & finds)
    # A link may have moved on to the next page of its list, which must then have been read.
    since_run = plan.run_id if plan.quick else metadata.get(db, "pass_began")
    is_unsure = stand_ins.lists(db, ids - unlinked) or stand_ins.any_list_unread(db, since_run)
    gone = set() if hides_the_site or is_unsure else ids & unlinked
    gone -= stand_ins.were_no_pages(db, gone)
    if ids - unlinked:
        # The site is having a bad night, and these were no better linked on a good one.
        gone -= stand_ins.orphans(db, gone)
    for chunk in chunks(gone):
        stand_ins.make_soft_404(db, chunk)
    for chunk in chunks(ids - gone):
        shown = stand_ins.descriptions(db, chunk)
        _fail(db, plan, {id: f"{stand_ins.CODE}: {text[:200]}" for id, text in shown.items()})
    return SetAside(len(ids - gone), hides_the_site)


def _fail(db: Database, plan: Plan, failures: dict[int, str]) -> None:
    earlier.restore(db, failures)
    pages.mark_failed(db, failures, plan.run_id, int(time.time()))
    runs.add_to_tally(db, plan.run_id, runs.Tally(failures=len(failures)))


def _found_through(db: Database, ids: Iterable[int], first_new_id: int) -> set[int]:
    """The new addresses among these pages and those that they lead to, such as a captcha's."""
    level = set(ids)
    finds = {id for id in level if id >= first_new_id}
    finds -= stand_ins.listed(db, finds)
    while level:
        level = {id for _, targets in links.of(db, level) for id in targets if id >= first_new_id}
        level -= finds | stand_ins.listed(db, level)
        finds |= level
    return finds


def _unlinked(db: Database, ids: set[int], replaced: set[int]) -> set[int]:
    """Those of `ids` that no other page leads to. The `replaced` count with their earlier links."""
    linked = stand_ins.named(db, ids)
    for source, targets in links.every(db):
        if source not in ids:
            linked |= ids.intersection(targets)
    left = ids - linked
    while linked and left:
        onward = left.intersection(stand_ins.earlier_links(db, linked & replaced))
        for _source, targets in links.of(db, linked - replaced):
            onward |= left.intersection(targets)
        linked, left = onward, left - onward
    return left
