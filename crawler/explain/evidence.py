"""All that one store holds about one URL."""

from functools import cached_property
from itertools import islice

from crawler.explain.advice import allow_overrides
from crawler.explain.chains import redirect_chain
from crawler.explain.files import files_holding
from crawler.explain.learned import learned_family
from crawler.explain.model import DroppedParameter, Explanation, Listing, Push
from crawler.explain.records import Records
from crawler.explain.spelling import Match
from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.hashing import url_key
from crawler.judge.url_filter import UrlFilter
from crawler.logs import overview
from crawler.reasons import Reason, Verdict
from crawler.site.census import listed_under
from crawler.site.families import family_of
from crawler.store import evidence, link_depths, parameters, push_marks, pushes, traps, visits
from crawler.store.pages import Rendered, Seeded
from crawler.urls.rules import LONGEST_KEPT
from crawler.urls.site import target_of

_ENTRANCES = 20
"""So many pages of a trap may be listed, because real pages link to them."""


class Evidence:
    def __init__(self, records: Records, url_filter: UrlFilter, found: Match) -> None:
        self._records, self._db, self._url_filter = records, records.db, url_filter
        self._url, self._id = found.url, found.page_id
        self._about = Explanation(
            found.url,
            records.site,
            records.timezone,
            known=found.page_id is not None,
            last_run=records.latest.status.value if records.latest else None,
            similar=found.similar,
        )

    def explanation(self, typed_url: str) -> Explanation:
        about, db, url = self._about, self._db, self._url
        if self._id is not None:
            self._add_answer()
            self._add_place(self._id)
        if self._url_filter.rules.tidy(url):
            about.family = learned_family(db, url)
            about.dropped_parameter = self._dropped_parameter(typed_url)
        about.profiles = [self._listing(profile) for profile in self._records.profiles]
        about.pushes = [
            Push(engine, state.value, pushed_at)
            for engine, state, pushed_at in pushes.state_of(db, url)
            if pushed_at or engine != pushes.BAIDU or self._records.pushes_to_baidu
        ]
        about.push_barred = push_marks.is_barred(db, url_key(url))
        about.spiders = visits.of_url(db, url) if overview.saved(db) else None
        return about

    def _add_answer(self) -> None:
        about, page = self._about, evidence.of_page(self._db, self._url)
        about.title, about.status, about.checked_at = page.title, page.status, page.checked_at
        about.failure, about.failing_since = page.failure, page.failing_since
        about.dead_since, about.canonical_ignored = page.dead_since, page.canonical_ignored
        about.in_sitemap, about.seed = page.sitemap, page.seeded == Seeded.BY_USER
        about.by_script = bool(page.by_script)
        about.needs_javascript = page.rendered == Rendered.NEEDED
        about.article = None if page.is_article is None else bool(page.is_article)
        if page.reason == Reason.REDIRECT:
            about.redirects = redirect_chain(self._db, self._url)
        else:
            about.canonical = page.target

    def _dropped_parameter(self, typed_url: str) -> DroppedParameter | None:
        rules = self._url_filter.rules
        url = rules.tidy(typed_url)
        if not (url and (drop := rules.learned.first_drop(url, rules.keeps))):
            return None
        parameter, _occurrence = drop
        proofs = {
            row.parameter: row.example for row in parameters.learned(self._db) if row.checked_run
        }
        return DroppedParameter(parameter.name, proofs.get(parameter), target_of(url))

    def _add_place(self, page_id: int) -> None:
        about = self._about
        if path := link_depths.path_to(self._db, page_id):
            about.depth = path[-1].depth
            about.orphan = about.depth is None
            about.click_path = [] if about.orphan else [step.url for step in path]
            pointing = (step.url for step in reversed(path[:-1]) if not step.is_redirect)
            about.linked_from = next(pointing, None)

    def _listing(self, profile: str) -> Listing:
        db, listing = self._db, Listing(profile)
        verdict = evidence.verdict_of(db, profile, self._id)
        if date := evidence.date_of(db, profile, self._id):
            listing.listed = True
            listing.lastmod = format_time(date.lastmod, PROFILES[profile]) if date.lastmod else None
            listing.lastmod_source, listing.edited_part = date.source, date.edited_part or None
            listing.date_text, listing.date_slot = date.text, date.slot
            files = files_holding(self._records, self._url_filter.rules, profile, self._url)
            listing.files = [file.url for file in files]
        else:
            verdict = verdict or self._without_judgement(profile)
            if removal := evidence.removal_of(db, profile, self._url):
                listing.removed_at, listing.removed_for = removal
        if verdict:
            listing.reason, listing.detail = verdict.reason.value, verdict.detail
            listing.instead = self._instead(listing)
            if verdict.reason in (Reason.TRAP, Reason.SAMPLED):
                listing.allow = self._widest_allow
            elif allow_overrides(verdict):
                listing.allow = target_of(self._url)
        return listing

    @cached_property
    def _widest_allow(self) -> str | None:
        """The URL's family, unless that pattern also covers the site's real pages."""
        family = family_of(self._url)
        listed = [*islice(listed_under(self._db, family), _ENTRANCES + 1)]
        if len(listed) <= _ENTRANCES and all(family_of(url) == family for url in listed):
            return family
        return target_of(self._url) if self._about.known else None

    def _without_judgement(self, profile: str) -> Verdict | None:
        """For a URL that was never seen, or that a run found and has yet to judge."""
        about, url = self._about, self._url
        if len(url) > LONGEST_KEPT:
            return Verdict(Reason.TOO_LONG, str(len(url)))
        if verdict := self._url_filter.verdict(url, profile):
            return verdict
        if not about.known:
            is_trap = family_of(url) in traps.confirmed(self._db)
            is_cut = is_trap and not self._url_filter.rules.allowed(url)
            return Verdict(Reason.TRAP, family_of(url)) if is_cut else None
        if about.status is None:
            return (
                Verdict(Reason.FAILED, about.failure)
                if about.failure
                else Verdict(Reason.UNCHECKED)
            )
        return None

    def _instead(self, listing: Listing) -> str | None:
        if listing.reason == Reason.REDIRECT and self._about.redirects:
            other = self._about.redirects[-1].url
        elif listing.reason in (Reason.CANONICAL, Reason.DUPLICATE, Reason.VIEW):
            other = listing.detail
        else:
            return None
        return other if evidence.position_of(self._db, listing.profile, other) else None
