"""The evidence for each reason in words, and what would get the page listed."""

from shlex import quote

from crawler.i18n import N_, _
from crawler.reasons import Reason

_PATTERN = N_("It matches: {detail}")
_ANSWER = N_("The answer: {detail}")
_EVIDENCE = {
    Reason.EXCLUDED: _PATTERN,
    Reason.NOT_INCLUDED: N_("The rule: {detail}"),
    Reason.OUT_OF_SCOPE: N_("It is now read as {detail}"),
    Reason.ROBOTS: N_("In robots.txt: {detail}"),
    Reason.ACTION: _PATTERN,
    Reason.PRIVATE: _PATTERN,
    Reason.CLUTTER: _PATTERN,
    Reason.TOO_LONG: N_("Its length in characters: {detail}"),
    Reason.FAILED: _ANSWER,
    Reason.NOT_FOUND: _ANSWER,
    Reason.HTTP_STATUS: _ANSWER,
    Reason.NOT_HTML: N_("Its type: {detail}"),
    Reason.TOO_LARGE: _ANSWER,
    Reason.NOINDEX: N_("The tag or header: {detail}"),
    Reason.APP_SHELL: N_("It has the same bytes as {detail}"),
    Reason.CANONICAL: N_("Its canonical: {detail}"),
    Reason.DUPLICATE: N_("It has the same bytes as {detail}"),
    Reason.TRAP: _PATTERN,
}

_ALLOW = N_("If it is a real page, name it with --allow.")
_REMEDIES = {
    Reason.EXCLUDED: N_("To list it, change --exclude or the rule in sitecomb.toml."),
    Reason.NOT_INCLUDED: N_("To list it, change --include or the rule in sitecomb.toml."),
    Reason.OUT_OF_SCOPE: N_(
        "Another host needs --subdomains or a crawl of its own. "
        "A site that was given with a folder ends at that folder."
    ),
    Reason.ROBOTS: N_("To list it, change robots.txt."),
    Reason.ACTION: _ALLOW,
    Reason.PRIVATE: _ALLOW,
    Reason.CLUTTER: _ALLOW,
    Reason.UNCHECKED: N_("A later run will get to it."),
    Reason.FAILED: N_("Later runs try it again. Look for it in the server's log."),
    Reason.NOT_FOUND: N_("Restore the page, redirect it, or remove the links to it."),
    Reason.NOINDEX: N_("To list it, remove the noindex."),
    Reason.SOFT_404: _ALLOW,
    Reason.APP_SHELL: N_("Crawl with --render to list it."),
    Reason.CANONICAL: N_("If it is a page of its own, correct its canonical."),
    Reason.TRAP: N_("If the trap holds real pages, run with --allow {glob}"),
}

IGNORED_CANONICALS = {
    "not_http": N_("it is not an http(s) address"),
    "target_unlisted": N_("its target cannot be listed"),
    "home_page": N_("most of the site names the home page, which is a template's mistake"),
}
"""Why a canonical was ignored, by the stored cause."""


def evidence(reason: Reason, detail: str) -> str | None:
    sentence = _EVIDENCE.get(reason)
    return _(sentence).format(detail=detail) if sentence and detail else None


def remedy(reason: Reason, detail: str) -> str | None:
    sentence = _REMEDIES.get(reason)
    return _(sentence).format(glob=quote(detail)) if sentence else None
