"""The listings as the exporters take them: a stream of entries for each profile and host."""

import json
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path

from crawler.config.options import CrawlOptions
from crawler.exporters.entry import Entry, Extras, Sitemap, Video
from crawler.exporters.files import Published, write_files
from crawler.exporters.places import place
from crawler.judge.lastmod import changefreq
from crawler.store import entries, hosts, metadata, push_marks, url_changes
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.urls.rules import UrlRules
from crawler.urls.site import host_of

# It levels off, so that articles which sink down a list do not change old parts every night.
_PRIORITY_BY_DEPTH = (1.0, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2)


def publish_listings(
    db: Database,
    plan: Plan,
    options: CrawlOptions,
    rules: UrlRules,
    output: Path,
    state_folder: Path,
    extra_files: Mapping[str, bytes],
) -> Published:
    """Write the files, and note what later pushes and runs must know of them."""
    root = plan.origin + plan.folder
    metadata.put(db, "public_url", place(options, options.profiles[0], plan.origin, root)[1])
    metadata.put(db, "output", str(output.absolute()))
    url_changes.note_published(db, plan.origin)
    push_marks.apply_rules(db, plan.origin, plan.folder, options)
    sitemaps = Entries(db, plan, options, rules).sitemaps()
    return write_files(sitemaps, options, output, state_folder, extra_files=extra_files)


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
        db, plan, options = self._db, self._plan, self._options
        others = hosts.origins(db) if options.subdomains else []
        # Sorted, https comes second and so stands for a host that was linked under both schemes.
        by_host = {host_of(origin): origin for origin in (plan.origin, *others, plan.origin)}
        for profile in options.profiles:
            for host, origin in by_host.items():
                listed = self._entries(profile, host)
                if first := next(listed, None):
                    yield Sitemap(
                        profile,
                        origin,
                        *place(options, profile, origin, plan.origin + plan.folder),
                        entries=chain([first], listed),
                        dead=entries.dead(db, host),
                        moved=url_changes.one_to_one(db, profile, host, int(time.time())),
                        twins=entries.mobile_twins(db, profile, host) if options.mobile else (),
                    )

    def _entries(self, profile: str, host: str) -> Iterator[Entry]:
        overrides, now = self._rules.overrides, time.time()
        rows = entries.listed(self._db, profile, host)
        for url, lastmod, interval, depth, device, extras, published in rows:
            fixed_priority, fixed_frequency = overrides(url)
            yield Entry(
                url,
                # The clock may have been wrong on the night that set it.
                lastmod if lastmod and lastmod <= now else None,
                fixed_frequency or changefreq(interval),
                priority(depth) if fixed_priority is None else fixed_priority,
                device,
                self._extras(url, json.loads(extras), published)
                if extras and profile == "google"
                else None,
            )

    def _extras(self, url: str, found: Extras, published: int | None) -> Extras:
        options, extras = self._options, Extras()
        if options.images and "images" in found:
            extras["images"] = found["images"]
        if options.videos and "videos" in found:
            extras["videos"] = [_without_address(video, url) for video in found["videos"]]
        if options.news and "news" in found and published:
            extras["news"] = {**found["news"], "published": published}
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
        extras: Extras = json.loads(entries.extras_of(self._db, "google", url) or "{}")
        return extras
