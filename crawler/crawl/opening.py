"""Opening a run in the store: its plan, its start page and the user's seeds."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from crawler.chunks import chunks
from crawler.config.options import CrawlOptions
from crawler.crawl.start import Start
from crawler.i18n import _
from crawler.judge.url_filter import UrlFilter
from crawler.store import dead_links, frontier, metadata, pages, quarantine, runs, warnings
from crawler.store import plan as plans
from crawler.store import seeds as seeded
from crawler.store.database import Database
from crawler.store.frontier import Rank
from crawler.store.pages import Seeded
from crawler.store.plan import Plan
from crawler.store.runs import RunStatus
from crawler.store.warnings import WarningKind
from crawler.urls.rules import UrlRules
from crawler.urls.site import Site, origin_of, same_host, target_of
from crawler.workers.credentials import secrets_by_mark

_MOST_REPORTED = 50_000
_MOST_REPORTED_WHEN_QUICK = 50


class Seeds(NamedTuple):
    base: str
    urls: list[str]
    problems: list[str]


def read_seeds(file: Path | None, site: Site) -> Seeds:
    seeds = Seeds(site.start_urls[0], [], [])
    if file:
        from crawler.lists.read import read_list

        seeds.urls.extend(url for url, _date in read_list(file, seeds.base, seeds.problems.append))
    return seeds


def make_plan(
    db: Database,
    options: CrawlOptions,
    site: Site,
    start: Start,
    run_id: int,
    coordinator: int,
    quick: bool,
    trusted: bool,
) -> Plan:
    origin, published = origin_of(start.url), metadata.get(db, "origin")
    if published and published != origin:
        quick = False
        metadata.put(db, "pass", None)
        # A move to another host may be one night's redirect to a notice, so the guard judges it.
        if same_host(published, origin):
            pages.move_origin(db, published, origin)
            metadata.put(db, "origin", origin)
    first_new_id = _take_over(db, options.accept_changes)
    where, marks = (origin, site.folder, start.url), list(secrets_by_mark(options, site.key))
    for_workers = (options.public(), marks, start.gave_cookies)
    plan = Plan(run_id, coordinator, *where, trusted, quick, first_new_id, *for_workers)
    plans.save(db, plan)
    return plan


def _take_over(db: Database, accept_changes: bool) -> int:
    """Deal with what the last run left, and return the id from which pages count as new."""
    last = plans.load(db)
    status = last and runs.status_of(db, last.run_id)
    if accept_changes:
        quarantine.lift(db)
    elif last and status is RunStatus.HELD and runs.has_published(db):
        quarantine.forget_finds(db, last.first_new_id)
    if last and status in (RunStatus.OPEN, RunStatus.FAILED):
        return min(last.first_new_id, pages.next_id(db))
    return pages.next_id(db)


def queue_seeds(
    db: Database, plan: Plan, rules: UrlRules, seeds: Seeds, first: Collection[str]
) -> None:
    """`first` are normalised URLs that count as seeds, and are requested with the start page."""
    seeded.clear(db)
    typed = origin_of(seeds.base)
    problems = list(seeds.problems)
    for chunk in chunks(seeds.urls):
        normalised: dict[str, None] = {}
        for url in chunk:
            # A path was resolved against the typed origin, which may have redirected since.
            if found := rules.normalise(
                plan.origin + target_of(url) if origin_of(url) == typed else url
            ):
                normalised[found] = None
            else:
                problems.append(_("The seed {url} is outside the site.").format(url=url))
        known, new = pages.ensure(db, normalised)
        seeded.mark(db, known + new, Seeded.BY_USER)
        frontier.add(db, new, Rank.of_finds(plan.quick))
    warnings.add(db, WarningKind.WARNING, problems)
    for urls, kind in ((first, Seeded.BY_USER), ([plan.start], Seeded.START)):
        known, new = pages.ensure(db, urls)
        seeded.mark(db, known + new, kind)
        frontier.add(db, known + new, Rank.START)


def queue_reported(db: Database, plan: Plan, url_filter: UrlFilter) -> None:
    """Request the addresses where an engine's spider got 404, if they are the site's."""
    urls = dead_links.reported(db, _MOST_REPORTED_WHEN_QUICK if plan.quick else _MOST_REPORTED)
    for chunk in chunks(urls):
        refused = {url for url in chunk if url_filter.refusal_by_rules(url)}
        dead_links.forget_reports(db, refused)
        known, new = pages.ensure(db, [url for url in chunk if url not in refused])
        frontier.add(db, known + new, Rank.of_finds(plan.quick))
