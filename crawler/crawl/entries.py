"""The listings as the exporters take them: a stream of entries for each profile and host."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from crawler.config.options import CrawlOptions
from crawler.exporters.entry import Entry, Extras, Video
from crawler.hashing import url_key
from crawler.judge.lastmod import changefreq
from crawler.publish.files import Sitemap
from crawler.publish.locations import place
from crawler.store import hosts, pages
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.urls.rules import UrlRules
from crawler.urls.site import host_of

# It levels off, so that articles which sink down a list do not change old parts every night.
_PRIORITY_BY_DEPTH = (1.0, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2)
_ON_HOST = "(url >= ? AND url < ? OR url >= ? AND url < ?)"


def priority(depth: int) -> float:
    return _PRIORITY_BY_DEPTH[min(depth, len(_PRIORITY_BY_DEPTH) - 1)]


def _without_address(video: Video, url: str) -> Video:
    """Google refuses a file or a player that is the page itself."""
    if video.get("content") == url:
        del video["content"]
    if video.get("player") == url:
        del video["player"]
    return video


class Entries:
    def __init__(self, db: Database, plan: Plan, options: CrawlOptions, rules: UrlRules) -> None:
        self._db, self._plan, self._options, self._rules = db, plan, options, rules
        # Each version of a page names all the others, so the same addresses come again and again.
        self._normalise = lru_cache(maxsize=1024)(rules.normalise)

    def sitemaps(self) -> Iterator[Sitemap]:
        plan = self._plan
        others = hosts.origins(self._db) if self._options.subdomains else []
        # Sorted, https comes second and so stands for a host that was linked under both schemes.
        by_host = {host_of(origin): origin for origin in (plan.origin, *others, plan.origin)}
        for profile in self._options.profiles:
            for host, origin in by_host.items():
                bounds = (*pages.url_range("http://" + host), *pages.url_range("https://" + host))
                entries = self._entries(profile, bounds)
                if first := next(entries, None):
                    where = place(self._options, profile, origin, plan.origin + plan.folder)
                    yield Sitemap(
                        profile, origin, *where, chain([first], entries), self._dead(bounds)
                    )

    def _entries(self, profile: str, bounds: tuple[str, ...]) -> Iterator[Entry]:
        rows = self._db.stream(
            "SELECT url, lastmod, change_interval, depth, device, extras FROM listings JOIN pages"
            f" ON id = page_id WHERE profile = ? AND {_ON_HOST} ORDER BY run, first_depth, url",
            profile,
            *bounds,
        )
        overrides = self._rules.overrides
        for url, lastmod, interval, depth, device, extras in rows:
            fixed_priority, fixed_frequency = overrides(url)
            yield Entry(
                url,
                lastmod,
                fixed_frequency or changefreq(interval),
                priority(depth) if fixed_priority is None else fixed_priority,
                device,
                self._extras(url, json.loads(extras)) if extras and profile == "google" else None,
            )

    def _dead(self, bounds: tuple[str, ...]) -> Iterator[str]:
        query = f"SELECT url FROM dead_links JOIN pages ON id = page_id WHERE {_ON_HOST}"
        for (url,) in self._db.stream(query + " ORDER BY url", *bounds):
            yield url

    def _extras(self, url: str, found: Extras) -> Extras:
        options, extras = self._options, Extras()
        if options.images and "images" in found:
            extras["images"] = found["images"]
        if options.videos and "videos" in found:
            extras["videos"] = [_without_address(video, url) for video in found["videos"]]
        if options.news and "news" in found:
            extras["news"] = found["news"]
        if options.hreflang and (alternates := self._mutual_alternates(url, found)):
            extras["alternates"] = alternates
        return extras

    def _mutual_alternates(self, url: str, found: Extras) -> dict[str, str]:
        """The listed alternates that link back, and the page itself under the code it is given."""
        mutual: dict[str, str] = {}
        own_codes: dict[str, str] = {}
        for code, other in self._alternates(found).items():
            theirs = self._alternates(self._listed_extras(other))
            if codes := [their_code for their_code, to in theirs.items() if to == url]:
                mutual[code] = other
                own_codes |= dict.fromkeys(codes, url)
        if url not in mutual.values():
            mutual = own_codes | mutual
        return dict(sorted(mutual.items())) if len(set(mutual.values())) > 1 else {}

    def _alternates(self, extras: Extras) -> dict[str, str]:
        normalised = {
            code: self._normalise(to) for code, to in extras.get("alternates", {}).items()
        }
        return {code: to for code, to in normalised.items() if to}

    def _listed_extras(self, url: str) -> Extras:
        stored = self._db.value(
            "SELECT extras FROM pages JOIN listings ON profile = 'google' AND page_id = id"
            " WHERE key = ?",
            url_key(url),
        )
        extras: Extras = json.loads(stored or "{}")
        return extras
