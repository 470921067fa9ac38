"""All that one store holds about one URL."""

from crawler.explain.chains import redirect_chain
from crawler.explain.files import files_holding
from crawler.explain.model import Explanation, Listing, Push
from crawler.explain.records import Records
from crawler.explain.spelling import Match
from crawler.exporters.markup import format_time
from crawler.exporters.profiles import PROFILES
from crawler.hashing import url_key
from crawler.i18n import unpack
from crawler.judge.url_filter import UrlFilter
from crawler.reasons import Reason, Verdict
from crawler.site.families import family_of
from crawler.store import link_depths, pages, pushes, traps
from crawler.store.pages import Rendered, Seeded
from crawler.urls.rules import LONGEST_KEPT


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

    def explanation(self) -> Explanation:
        about = self._about
        if self._id is not None:
            self._add_answer()
            self._add_place(self._id)
        about.profiles = [self._listing(profile) for profile in self._records.profiles]
        about.pushes = [
            Push(engine, state.value, pushed_at)
            for engine, state, pushed_at in pushes.state_of(self._db, self._url)
            if pushed_at or engine != pushes.BAIDU or pushes_to_baidu(self._records)
        ]
        return about

    def _add_answer(self) -> None:
        about = self._about
        row = self._db.row(
            "SELECT title, status, checked_at, failure, failing_since, since, cause, documents.url,"
            " seeded, rendered, reason, target FROM pages"
            " LEFT JOIN answers ON answers.page_id = pages.id"
            " LEFT JOIN dead_links ON dead_links.page_id = pages.id"
            " LEFT JOIN ignored_canonicals ON ignored_canonicals.page_id = pages.id"
            " LEFT JOIN documents ON documents.id = sitemap_id WHERE pages.id = ?",
            self._id,
        )
        if row is None:
            return
        about.title, about.status, about.checked_at, about.failure, about.failing_since = row[:5]
        about.failure = unpack(about.failure)
        about.dead_since, about.canonical_ignored, about.in_sitemap = row[5:8]
        seeded, rendered, reason, target = row[8:]
        about.seed = seeded == Seeded.BY_USER
        about.needs_javascript = rendered == Rendered.NEEDED
        if reason == Reason.REDIRECT:
            about.redirects = redirect_chain(self._db, self._url)
        else:
            about.canonical = target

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
        of_page = "WHERE profile = ? AND page_id = ?"
        dated = db.row(f"SELECT lastmod, lastmod_source FROM listings {of_page}", profile, self._id)
        verdict = db.row(f"SELECT reason, detail FROM verdicts {of_page}", profile, self._id)
        if dated:
            listing.listed = True
            lastmod, listing.lastmod_source = dated
            listing.lastmod = lastmod and format_time(lastmod, PROFILES[profile])
            files = files_holding(self._records, self._url_filter.rules, profile, self._url)
            listing.files = [file.url for file in files]
        else:
            verdict = verdict or self._without_judgement(profile)
            query = "SELECT removed_at, reason FROM removals WHERE profile = ? AND key = ?"
            removal = db.row(query, profile, url_key(self._url))
            listing.removed_at, listing.removed_for = removal or (None, None)
        if verdict:
            listing.reason, listing.detail = str(verdict[0]), unpack(verdict[1])
            listing.instead = self._instead(listing)
        return listing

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
        elif listing.reason in (Reason.CANONICAL, Reason.DUPLICATE):
            other = listing.detail
        else:
            return None
        query = "SELECT 1 FROM listings WHERE profile = ? AND page_id = ?"
        return other if self._db.row(query, listing.profile, pages.id_of(self._db, other)) else None


def pushes_to_baidu(records: Records) -> bool:
    """A site that is crawled for Google alone has no backlog worth a mention."""
    return "baidu" in records.profiles or pushes.has_pushed(records.db, pushes.BAIDU)
