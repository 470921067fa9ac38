"""Which canonicals to honour. A broken one is ignored, so that it costs no page."""

from collections.abc import Iterator

from crawler.config.options import CrawlOptions
from crawler.fetch.retries import MOST_REDIRECTS
from crawler.judge.standing import Standing
from crawler.judge.url_filter import UrlFilter
from crawler.reasons import Reason, Verdict
from crawler.store import canonicals
from crawler.store.database import Database
from crawler.store.plan import Plan
from crawler.urls.site import same_domain, same_host

_INDEX_NAMES = (
    "",
    *(f"index.{end}" for end in ("html", "htm", "shtml", "php", "asp", "aspx", "jsp")),
)


class Canonicals:
    def __init__(
        self,
        db: Database,
        plan: Plan,
        options: CrawlOptions,
        url_filter: UrlFilter,
        profile: str,
        standing: bytearray,
    ) -> None:
        self._db, self._plan, self._url_filter, self._profile = db, plan, url_filter, profile
        self._keeps_mobile = options.mobile and profile == "baidu"
        # A copy, because honouring one canonical must not change how the next is read.
        self._standing = bytes(standing)
        roots = (plan.origin + plan.folder, plan.origin + "/")
        self._homes = (plan.start, *(root + name for root in roots for name in _INDEX_NAMES))
        self._ignored: list[tuple[int, str]] = []
        self.targets: set[int] = set()
        """The pages that honoured canonicals name."""

    def verdicts(self) -> Iterator[tuple[int, Verdict]]:
        home = canonicals.hop(self._db, self._plan.start)
        home_fingerprint = home and home.fingerprint
        is_template_mistake = self._most_name_home(home_fingerprint)
        for id, url, target, fingerprint, device, listed in canonicals.pointers(
            self._db, self._profile
        ):
            if self._standing[id] != Standing.IN:
                continue
            if not target.startswith(("http://", "https://")) or target.count("/") < 3:
                self._ignored.append((id, "not_http"))
            elif self._keeps_mobile and device == "mobile" and _are_siblings(url, target):
                continue
            elif is_template_mistake and target in self._homes and fingerprint != home_fingerprint:
                self._ignored.append((id, "home_page"))
            elif (standing := self._standing_of(id, target, fingerprint)) == Standing.OUT:
                self._ignored.append((id, "target_unlisted"))
            elif standing != Standing.UNKNOWN or not listed:
                yield id, Verdict(Reason.CANONICAL, target)

    def save_ignored(self) -> None:
        canonicals.save_ignored(self._db, self._ignored)

    def _most_name_home(self, home_fingerprint: int | None) -> bool:
        """Copies of the home page name it rightly, so they do not count."""
        rows = canonicals.pointing_at(self._db, self._homes)
        naming = sum(
            self._standing[id] == Standing.IN and own != home_fingerprint for id, own in rows
        )
        return naming >= 2 and 2 * naming > self._standing.count(Standing.IN) - 1

    def _standing_of(self, id: int, target: str, fingerprint: int | None) -> int:
        """The standing of the page that the canonical names. Another site's is taken on trust."""
        if self._url_filter.rules.tidy(target) is None and target != self._plan.start:
            return Standing.IN
        chain = list(self._chain(target))
        # In a circle every page would give way to another, and none would be listed.
        if not chain or any(hop.id == id for hop in chain):
            return Standing.OUT
        end = next((hop for hop in chain if not hop.is_redirect), chain[0])
        standing = self._standing[end.id]
        # A redirect may lead anywhere, such as to the home page: believe it only for a copy.
        if standing == Standing.IN and end is not chain[0] and end.fingerprint != fingerprint:
            return Standing.OUT
        self.targets.add(end.id)
        return standing

    def _chain(self, url: str | None) -> Iterator[canonicals.CanonicalHop]:
        """The page at `url`, then each that a redirect or a canonical names."""
        for _ in range(MOST_REDIRECTS):
            if url is None or (hop := canonicals.hop(self._db, url)) is None:
                return
            yield hop
            url = hop.target


def _are_siblings(url: str, target: str) -> bool:
    return same_domain(url, target) and not same_host(url, target)
