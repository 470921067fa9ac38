"""The evidence for each reason in words, and what would get the page listed."""

from shlex import quote

from crawler.i18n import N_, _
from crawler.reasons import Reason, Verdict
from crawler.store import stand_ins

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
    Reason.PROFILE: _PATTERN,
    Reason.TOO_LONG: N_("Its length in characters: {detail}"),
    Reason.FAILED: _ANSWER,
    Reason.NOT_FOUND: _ANSWER,
    Reason.HTTP_STATUS: _ANSWER,
    Reason.NOT_HTML: N_("Its type: {detail}"),
    Reason.TOO_LARGE: _ANSWER,
    Reason.NOINDEX: N_("The tag or header: {detail}"),
    Reason.SOFT_404: N_("It says that the page does not exist. Its title: {detail}"),
    Reason.APP_SHELL: N_("Without JavaScript it is the same page as {detail}"),
    Reason.SIGN_IN: N_("It has a password field and little else. Its title: {detail}"),
    Reason.SEARCH: N_("Its address is what the site's search form sends. The field: {detail}"),
    Reason.DROPPED: N_("The pipeline said: {detail}"),
    Reason.CANONICAL: N_("Its canonical: {detail}"),
    Reason.DUPLICATE: N_("It has the same title, own content and own links as {detail}"),
    Reason.VIEW: N_("It shows nothing that is not on this page or its later pages: {detail}"),
    Reason.EMPTY: N_("It has no text of its own, and links to no item."),
    Reason.TRAP: N_("Addresses like it kept coming, and their pages held nothing new."),
    Reason.SAMPLED: N_("The requested addresses of its family gave no page and no new link."),
    Reason.FLOOD: N_("Far more pages than usual have appeared under: {detail}"),
}
_WITHOUT_DETAIL = {
    Reason.SOFT_404: N_("It is like the site's answer to an address that does not exist."),
    Reason.SIGN_IN: N_("It has a password field and little else."),
}

_REMEDIES = {
    Reason.EXCLUDED: N_("To list it, change --exclude or the rule in sitecomb.toml."),
    Reason.NOT_INCLUDED: N_("To list it, change --include or the rule in sitecomb.toml."),
    Reason.OUT_OF_SCOPE: N_(
        "Another host needs --subdomains or a crawl of its own. "
        "A site that was given with a folder ends at that folder."
    ),
    Reason.ROBOTS: N_("To list it, change robots.txt."),
    Reason.UNCHECKED: N_("A later run will get to it."),
    Reason.FAILED: N_("Later runs try it again. Look for it in the server's log."),
    Reason.NOT_FOUND: N_("Restore the page, redirect it, or remove the links to it."),
    Reason.NOINDEX: N_("To list it, remove the noindex."),
    Reason.APP_SHELL: N_("Crawl with --render to list it."),
    Reason.CANONICAL: N_("If it is a page of its own, correct its canonical."),
    Reason.DROPPED: N_("To list it, change the pipeline that raises DropItem."),
    Reason.FLOOD: N_(
        "If the pages are yours, run with --accept-changes. If not, remove them from the site."
    ),
}

IGNORED_CANONICALS = {
    "not_http": N_("it is not an http(s) address"),
    "target_unlisted": N_("its target cannot be listed"),
    "home_page": N_("most of the site names the home page, which is a template's mistake"),
}
"""Why a canonical was ignored, by the stored cause."""


def is_stand_in(detail: str) -> bool:
    return detail.partition(": ")[0] == stand_ins.CODE


def allow_overrides(verdict: Verdict) -> bool:
    reason = verdict.reason
    return reason.is_junk or reason is Reason.SOFT_404 or is_stand_in(verdict.detail)


def answer_text(detail: str) -> str:
    """A stored failure or detail, with the code of a stand-in put into words."""
    if not is_stand_in(detail):
        return detail
    shown = detail.partition(": ")[2]
    text = _("a challenge, error or maintenance page in the place of the real one")
    return f"{text} ({shown})" if shown else text


def evidence(reason: Reason, detail: str) -> str | None:
    sentence = (_EVIDENCE if detail else _WITHOUT_DETAIL).get(reason)
    if is_stand_in(detail):
        sentence = _ANSWER
    return _(sentence).format(detail=answer_text(detail)) if sentence else None


def remedy(reason: Reason) -> str | None:
    return _(_REMEDIES[reason]) if reason in _REMEDIES else None


def allow_line(glob: str) -> str:
    return _("If it is a real page, run with --allow {glob}").format(glob=quote(glob))
