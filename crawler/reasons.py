"""Why a URL is not listed. One enum feeds the summary, `why`, the report and the guard."""

from enum import StrEnum
from typing import NamedTuple

from crawler.i18n import N_, _


class Reason(StrEnum):
    # From the address alone.
    EXCLUDED = "excluded"
    NOT_INCLUDED = "not_included"
    OUT_OF_SCOPE = "out_of_scope"
    ROBOTS = "robots"
    ACTION = "action"
    PRIVATE = "private"
    CLUTTER = "clutter"
    PROFILE = "profile"
    TOO_LONG = "too_long"
    # From its answer.
    UNCHECKED = "unchecked"
    FAILED = "failed"
    NOT_FOUND = "not_found"
    HTTP_STATUS = "http_status"
    REDIRECT = "redirect"
    NOT_HTML = "not_html"
    TOO_LARGE = "too_large"
    NOINDEX = "noindex"
    DIRECTORY = "directory"
    SOFT_404 = "soft_404"
    APP_SHELL = "app_shell"
    UNREADABLE = "unreadable"
    SIGN_IN = "sign_in"
    SEARCH = "search"
    DROPPED = "dropped"
    # From the site as a whole.
    CANONICAL = "canonical"
    DUPLICATE = "duplicate"
    VIEW = "view"
    EMPTY = "empty"
    TRAP = "trap"
    SAMPLED = "sampled"
    FLOOD = "flood"

    @property
    def label(self) -> str:
        return _(_LABELS[self])

    @property
    def is_broken(self) -> bool:
        """A link to such a page is a broken link."""
        return self in (Reason.NOT_FOUND, Reason.SOFT_404, Reason.HTTP_STATUS, Reason.FAILED)

    @property
    def is_seen_by_engines(self) -> bool:
        """An engine that visits the page sees why it was removed, so the removal is pushed."""
        return self in (
            Reason.NOT_FOUND,
            Reason.HTTP_STATUS,
            Reason.SOFT_404,
            Reason.REDIRECT,
            Reason.NOINDEX,
            Reason.CANONICAL,
        )

    @property
    def is_chosen(self) -> bool:
        """The user's own rules leave the page out."""
        return self in (Reason.EXCLUDED, Reason.NOT_INCLUDED, Reason.DROPPED)

    @property
    def is_junk(self) -> bool:
        """The address works, but is no page of its own."""
        return self in (
            *(Reason.ACTION, Reason.PRIVATE, Reason.CLUTTER, Reason.PROFILE),
            *(Reason.SIGN_IN, Reason.SEARCH, Reason.DUPLICATE, Reason.VIEW, Reason.EMPTY),
            *(Reason.TRAP, Reason.SAMPLED),
        )

    @property
    def explains_likeness(self) -> bool:
        """Such pages are alike on a sound site, so many of them are no sign of a challenge."""
        return self in (
            Reason.TRAP,
            Reason.SOFT_404,
            Reason.CANONICAL,
            Reason.SIGN_IN,
            Reason.SEARCH,
        )


class Verdict(NamedTuple):
    """A reason with its evidence: a robots.txt line, a pattern, a tag, a status or a URL."""

    reason: Reason
    detail: str = ""


_LABELS = {
    Reason.EXCLUDED: N_("excluded by your rules"),
    Reason.NOT_INCLUDED: N_("followed but not listed, by your rules"),
    Reason.OUT_OF_SCOPE: N_("not an address of this site under the current options"),
    Reason.ROBOTS: N_("forbidden by robots.txt"),
    Reason.ACTION: N_("a link that acts, such as log out or add to cart"),
    Reason.PRIVATE: N_("an address with a token or password in it"),
    Reason.CLUTTER: N_("a login or duplicate address of the CMS"),
    Reason.TOO_LONG: N_("an address too long for any sitemap"),
    Reason.UNCHECKED: N_("not requested yet"),
    Reason.FAILED: N_("failed to load"),
    Reason.NOT_FOUND: N_("not found (404 or 410)"),
    Reason.HTTP_STATUS: N_("answered with a status other than 200"),
    Reason.REDIRECT: N_("redirects to another address"),
    Reason.NOT_HTML: N_("not an HTML page"),
    Reason.TOO_LARGE: N_("past the size limit for a page"),
    Reason.NOINDEX: N_("marked noindex"),
    Reason.DIRECTORY: N_("a directory listing"),
    Reason.SOFT_404: N_("a soft 404: the site's not-found page, sent with status 200"),
    Reason.APP_SHELL: N_("an empty app shell that needs JavaScript"),
    Reason.CANONICAL: N_("names another address as its canonical"),
    Reason.DUPLICATE: N_("the same page as another address"),
    Reason.PROFILE: N_("a member's profile"),
    Reason.UNREADABLE: N_("could not be read as a page"),
    Reason.SIGN_IN: N_("a sign-in form"),
    Reason.SEARCH: N_("a search result"),
    Reason.DROPPED: N_("dropped by one of your item pipelines"),
    Reason.VIEW: N_("a filtered, re-sorted or print view of other pages"),
    Reason.EMPTY: N_("an empty list, or a page with nothing of its own"),
    Reason.SAMPLED: N_("not requested: a sample of its family gave nothing to list"),
    Reason.FLOOD: N_("part of a flood of new pages, which waits for --accept-changes"),
    Reason.TRAP: N_("part of a trap: endless addresses with nothing new"),
}
