"""What can be said of a URL from its address alone: its spelling, its scope, the user's rules."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from crawler.hashing import hash64
from crawler.reasons import Reason, Verdict
from crawler.urls.clutter import ClutterTable, Folds
from crawler.urls.escapes import comparable
from crawler.urls.globs import Glob, any_of
from crawler.urls.learned import LearnedParameters
from crawler.urls.params import is_noise, without_sure_noise
from crawler.urls.site import origin_of, port_of, same_domain, same_host, target_of

if TYPE_CHECKING:
    import re

    from crawler.config.options import CrawlOptions

LONGEST_KEPT = 8000
LONGEST_LISTED = 2047

_T = TypeVar("_T")


class Selectors(NamedTuple):
    """CSS selectors for a page's own content, for what is not part of it, and for its date."""

    content: str | None = None
    ignore: str | None = None
    date: str | None = None


NO_SELECTORS = Selectors()


class _ParamRule(NamedTuple):
    glob: Glob
    drop: "re.Pattern[str]"
    keep: "re.Pattern[str] | None"


class UrlRules:
    """Every method takes a resolved URL; all but `normalise` and `tidy` take one of the site's."""

    def __init__(self, origin: str, folder: str, options: "CrawlOptions") -> None:
        self._origin = origin
        self._root = origin + "/"
        self._folder = comparable(folder)
        self._subdomains = options.subdomains
        self._render_all = options.render and not options.render_only
        with_software = not options.no_cms_rules
        self._never_requested = ClutterTable("never_requested", with_software, self._folder)
        self._followed_only = ClutterTable("followed_only", with_software, self._folder)
        self._folds = Folds(with_software)
        self.learned = LearnedParameters(origin)

        glob = partial(Glob, origin=origin)
        self._allow = [*map(glob, options.allow)]
        self._render = [*map(glob, options.render_only)]
        self._include = [*map(glob, options.include)]
        # Last rule first, so that the first match wins.
        rules = [(glob(rule.match), rule) for rule in reversed(options.rules)]
        self._exclude = [(g, rule.exclude) for g, rule in rules if rule.exclude is not None]
        self._exclude += [(glob(typed), True) for typed in options.exclude]
        self._listed = [(g, rule.listed) for g, rule in rules if rule.listed is not None]
        self._priority = [(g, rule.priority) for g, rule in rules if rule.priority is not None]
        self._changefreq = [(g, rule.changefreq) for g, rule in rules if rule.changefreq]
        self._push = [(g, rule.push) for g, rule in rules if rule.push is not None]
        selectors = [(g, Selectors(rule.content, rule.ignore, rule.date)) for g, rule in rules]
        self._selectors = [(g, chosen) for g, chosen in selectors if any(chosen)]
        params = [
            (g, rule.drop_params, rule.keep_params)
            for g, rule in rules
            if rule.drop_params or rule.keep_params is not None
        ]
        self._params = [
            _ParamRule(g, any_of(drop), None if keep is None else any_of(keep))
            for g, drop, keep in params
        ]

        spelling = [(g.typed, drop, keep) for g, drop, keep in params]
        reading = [(g.typed, *chosen) for g, chosen in self._selectors]
        switches = (options.subdomains, options.documents, options.no_cms_rules)
        shaping = (self._folder, switches, sorted(set(options.allow)), spelling, reading)
        self.options_hash = hash64(ascii(shaping).encode()) & 0x7FFFFFFF
        """Answers and links that were stored under another value have to be read again."""

    def normalise(self, url: str) -> str | None:
        """The URL as this site spells it, or None if it is not the site's."""
        page, learned = self.tidy(url), self.learned
        if page is None or "?" not in page or not learned.may_drop(page):
            return page
        drops = []
        while page and (drop := learned.first_drop(page, self.keeps)):
            drops.append(drop)
            page = self.tidy(drop[1].twin)
        if page and learned.on_drop:
            for parameter, found in drops:
                learned.on_drop(parameter, found, page)
        return page

    def tidy(self, url: str) -> str | None:
        """Like `normalise`, but it keeps the parameters that only this site's answers rule out."""
        origin = self._origin
        if not url.startswith(self._root):
            found = origin_of(url)
            if "@" in found:
                return None
            if not same_host(found, origin):
                if not self._is_subdomain(found):
                    return None
                origin = found
            url = origin + target_of(url)
        if len(url) > LONGEST_KEPT:
            return None
        # A shorter address may match rules that the longer one did not.
        if "?" in url or ";" in url or "(" in url or self._folds.may_apply(url):
            while (shorter := self._tidied(origin, url)) != url:
                url = shorter
        if self._folder == "/" or origin != self._origin:
            return url
        return url if comparable(url[len(origin) :]).startswith(self._folder) else None

    def refusal(self, url: str) -> Verdict | None:
        """Why the URL is never requested."""
        for glob, excluded in self._exclude:
            if glob.matches(url):
                if excluded:
                    return Verdict(Reason.EXCLUDED, glob.typed)
                break
        if len(url) > LONGEST_LISTED:
            return Verdict(Reason.TOO_LONG, str(len(url)))
        verdict = self._never_requested.verdict(target_of(url))
        return None if verdict is None or self.allowed(url) else verdict

    def unlisted(self, url: str) -> Verdict | None:
        """Why the URL is requested and its links followed, yet it is not listed."""
        for glob, listed in self._listed:
            if glob.matches(url):
                return None if listed else Verdict(Reason.NOT_INCLUDED, glob.typed)
        if self._include and not _any_matches(self._include, url):
            return Verdict(Reason.NOT_INCLUDED, " ".join(glob.typed for glob in self._include))
        verdict = self._followed_only.verdict(target_of(url))
        return None if verdict is None or self.allowed(url) else verdict

    def allowed(self, url: str) -> bool:
        """Whether the user vouches that this is no trap, soft 404 or clutter."""
        return _any_matches(self._allow, url)

    def keeps(self, url: str, name: str) -> bool:
        """Whether the user has ruled on this parameter, so that nothing learned may drop it."""
        rules = (rule for rule in self._params if rule.keep and rule.keep.match(comparable(name)))
        return self.allowed(url) or any(rule.glob.matches(url) for rule in rules)

    def renders(self, url: str) -> bool:
        return self._render_all or _any_matches(self._render, url)

    def overrides(self, url: str) -> tuple[float | None, str | None]:
        """The priority and changefreq that the user's rules set."""
        if not (self._priority or self._changefreq):
            return None, None
        return _first(self._priority, url), _first(self._changefreq, url)

    def push(self, url: str) -> bool | Literal["first"] | None:
        """What the user's rules say of pushing the URL."""
        return _first(self._push, url) if self._push else None

    def selectors(self, url: str) -> Selectors:
        """For each key, the selector of the last matching rule that has one."""
        matching = [chosen for glob, chosen in self._selectors if glob.matches(url)]
        if not matching:
            return NO_SELECTORS
        return Selectors(*(next(filter(None, key), None) for key in zip(*matching, strict=True)))

    def _is_subdomain(self, origin: str) -> bool:
        return (
            self._subdomains
            and port_of(origin) == port_of(self._origin)
            and same_domain(origin, self._origin)
        )

    def _tidied(self, origin: str, url: str) -> str:
        target = url[len(origin) :]
        if self._params and "?" in target:
            rules = [rule for rule in self._params if rule.glob.matches(url)]
            target = without_sure_noise(target, partial(_is_unwanted, rules))
        else:
            target = without_sure_noise(target)
        page = self._folds.apply(target)
        return origin + (target if page == target or self.allowed(origin + target) else page)


def _first(rules: Iterable[tuple[Glob, _T]], url: str) -> _T | None:
    return next((value for glob, value in rules if glob.matches(url)), None)


def _any_matches(globs: Iterable[Glob], url: str) -> bool:
    return bool(globs) and any(glob.matches(url) for glob in globs)


def _is_unwanted(rules: list[_ParamRule], param: str) -> bool:
    name = comparable(param.partition("=")[0])
    for rule in rules:
        if rule.drop.match(name):
            return True
        if rule.keep is not None:
            return not rule.keep.match(name)
    return is_noise(param)
