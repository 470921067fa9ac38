"""Works out the overview from the visits and today's listings. It reads every visited URL."""

import time
from collections.abc import Iterable
from itertools import chain

from crawler.clock import DAY
from crawler.fetch.robots import Robots
from crawler.logs.overview import EngineOverview, Overview
from crawler.logs.site import CrawledSite
from crawler.logs.spiders import SPIDERS
from crawler.store import log_reading, visit_queries, visits
from crawler.store.visit_queries import FamilyVisits, Scope
from crawler.store.visits import Totals

_SHOWN = 20
_SITEMAPS = ("part", "long", "index", "news")
_QUIET = 7 * DAY
_RECENT = 30 * DAY


def survey(site: CrawledSite) -> Overview:
    totals = visits.totals(site.db)
    engines = {engine: _survey_engine(site, engine, totals.get(engine)) for engine in SPIDERS}
    _add_robots_lines(site, engines)
    last_visit_at = max((each.last_visit_at for each in totals.values()), default=0)
    last_refused_at = log_reading.last_refused_at(site.db)
    nothing_verifies = last_refused_at > last_visit_at + _QUIET
    now, waiting_since = int(time.time()), log_reading.pending_since(site.db)
    dns_is_down = max(waiting_since or now, last_visit_at, last_refused_at) < now - DAY
    return Overview(now, engines, nothing_verifies, dns_is_down)


def _survey_engine(site: CrawledSite, engine: str, totals: Totals | None) -> EngineOverview:
    db, wanted = site.db, SPIDERS[engine].profile
    profile = wanted if wanted in site.profiles else site.profiles[0]
    # Visits from before a move to https or www. are no news of the site as it is now.
    scope = Scope(engine, profile, "" if site.options.subdomains else site.plan.origin + "/")
    found = EngineOverview()
    if totals:
        found = EngineOverview(totals.visits, totals.errors)
        found.first_visit_at, found.last_visit_at = totals.first_visit_at, totals.last_visit_at
        for family in visit_queries.families(db, scope):
            found.fetched += family.fetched
            if family.family and len(found.families) < _SHOWN:
                found.families.append(family)
            if family.family and not family.listed:
                found.wasted += family.visits
                if len(found.wasted_families) < _SHOWN:
                    found.wasted_families.append(family)
        found.error_urls = visit_queries.error_urls(db, scope, _SHOWN)
    found.never_fetched = visit_queries.count_listed(db, profile) - found.fetched
    if engine == "baidu":
        found.pushes = visit_queries.push_outcome(db, scope, _SHOWN)
    _add_sitemap(site, engine, found)
    return found


def _add_sitemap(site: CrawledSite, engine: str, found: EngineOverview) -> None:
    files = site.own_files.items()
    urls = [url for url, file in files if file.kind in _SITEMAPS and site.is_logged(url)]
    seen = [each for url in urls for each in visits.of_url(site.db, url) if each.engine == engine]
    if seen:
        last = max(seen, key=lambda each: (each.last_status < 400, each.last_visit_at))
        found.sitemap = "fetched" if last.fetched_at and last.last_status < 400 else "failed"
        found.sitemap_at, found.sitemap_status = last.last_visit_at, last.last_status
    elif urls:
        found.sitemap = "unvisited"


def _add_robots_lines(site: CrawledSite, engines: dict[str, EngineOverview]) -> None:
    wanted = [
        (found, family.family)
        for engine, found in engines.items()
        for family in found.wasted_families
        if _is_worth_blocking(site, SPIDERS[engine].name, family, found.last_visit_at or 0)
    ]
    if not wanted:
        return
    # A spider needs the styles and scripts of a page, and the sitemaps, as well as the page.
    needed = chain(visit_queries.needed_urls(site.db), site.own_files, [site.plan.start])
    safe = _blocking_none_of({robots_line(family) for _found, family in wanted}, needed)
    for found, family in wanted:
        if (line := robots_line(family)) in safe:
            found.robots_lines[family] = line


def _is_worth_blocking(site: CrawledSite, robot: str, family: FamilyVisits, latest: int) -> bool:
    """A spider has to see a redirect or a 404 to learn of it, so such a family stays open.

    So does one that begins with a wildcard, which would also cover sections yet to come.
    """
    return (
        not family.family.startswith("/*")
        and family.last_visit_at > latest - _RECENT
        and not family.moved_or_gone * 2 > family.urls
        and not site.url_filter.refusal_by_robots(family.example, robot)
    )


def robots_line(glob: str) -> str:
    return "Disallow: " + (glob.rstrip("*") if glob.endswith("*") else glob + "$")


def _blocking_none_of(lines: set[str], urls: Iterable[str]) -> set[str]:
    """Those of `lines` under which every one of `urls` stays open."""
    together = _robots_of(lines)
    for url in urls:
        if together.forbids(url, "*"):
            lines = {line for line in lines if not _robots_of([line]).forbids(url, "*")}
            together = _robots_of(lines)
        if not lines:
            break
    return lines


def _robots_of(lines: Iterable[str]) -> Robots:
    return Robots("\n".join(["User-agent: *", *lines]).encode())
