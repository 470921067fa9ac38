"""What sites send in the place of their pages."""

import secrets

from tests.support.pages import file, page, redirect

NOINDEX = '<meta name="robots" content="noindex">'


def _bare(title, text, head=""):
    return file(f"<title>{title}</title>{head}<p>{text}</p>", "text/html; charset=utf-8")


def challenge(_visit):
    return _bare("安全检查", f"正在验证您的浏览器，编号 {secrets.token_hex(8)}")


def _database_error(visit):
    return page("/", title="提示", text=f"Database error: SELECT id WHERE path = {visit.target}")


def _block_page(_visit):
    reasons = "The action that you just performed set off the protection of this site. " * 8
    text = f"Sorry, you have been blocked. {reasons} Reference {secrets.token_hex(8)}"
    return _bare("Attention required", text)


STAND_INS = {
    "challenge": challenge,
    "noindex_challenge": _bare("Just a moment...", "Checking your browser", NOINDEX),
    "block_page": _block_page,
    "database_error": _database_error,
    "maintenance_in_the_theme": page("/", text="网站维护中，请稍后再来"),
    "unknown_language": _bare("Wartung", "Wir sind gleich wieder da."),
    "blank": file("", "text/html"),
    "json": file('{"code": 500}', "application/json"),
    "captcha_redirect": lambda _: redirect(f"/gate?id={secrets.token_hex(8)}", 302),
    "redirect_to_another_host": lambda visit: redirect(
        f"http://waf.test/captcha?from={visit.target}", 307
    ),
}


def with_gate(fallback):
    """A fallback that also serves the captcha which some stand-ins redirect to."""
    return lambda visit: challenge if visit.target.startswith("/gate") else fallback
