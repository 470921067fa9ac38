"""The addresses that are no pages: links that act, private links, and what a CMS adds.

Patterns are regexes on the lower-cased address. `path` is matched after any slash, so that a CMS
in a folder is covered too; `param` is matched against each whole "name=value" pair.
"""

import re
from typing import NamedTuple

from crawler.reasons import Reason, Verdict
from crawler.urls.params import without_params


class Row(NamedTuple):
    source: str
    reason: Reason
    path: str = ""
    param: str = ""
    """With `path`, both must match."""
    is_word: bool = False
    """`path` could also be the subject of a page, and is let through under /docs/, /tag/..."""
    beside: str = ""
    """Another pair that must be there, where `param` alone has other uses."""


class Fold(NamedTuple):
    """A duplicate whose page is known from the address, and is read as that page's address."""

    script: str
    param: str
    drop: str


ACTION, PRIVATE, CLUTTER = Reason.ACTION, Reason.PRIVATE, Reason.CLUTTER
_END = r"(?:\.(?:php|aspx?|jsp|do|action|html?))?/?$"
_VERB = "(?:action|act|do|op|a|mod|task|method|cmd|mode)"
_LOG_OUT = "(?:log|sign|login)[-_]?(?:out|off)"
_ADD_TO = "add[-_]?to[-_]?(?:cart|basket|wishlist|compare)"

# fmt: off
NEVER_REQUESTED = (
    Row("", ACTION, rf"{_LOG_OUT}{_END}", is_word=True),
    Row("", ACTION, rf"{_ADD_TO}(?:/\d+)?{_END}", is_word=True),
    Row("", ACTION, r"(?:cart|basket|wishlist)/(?:add|remove|delete|clear|change)(?:[/.]|$)",
        is_word=True),
    Row("", ACTION, param=rf"{_VERB}=(?:{_LOG_OUT}|{_ADD_TO})"),
    Row("", ACTION, param="(?:action|act|do|op)=(?:delete|del|remove|unsubscribe)"),
    Row("", ACTION, param=rf"(?:{_LOG_OUT}|{_ADD_TO}|remove_item|replytocom)(?:=.*)?"),
    Row("", ACTION, param=rf"(?:r|route|s)=[\w/]*/(?:{_LOG_OUT}|cart/add)(?:\.html)?"),
    Row("", PRIVATE, param=r"(?:\w*[-_]|_?wp)?nonce=.+|_?(?:csrf|xsrf)[\w-]*=.+|sesskey=.+"),
    Row("", PRIVATE, param=r"(?:access|auth|preview|reset|login)[-_]?(?:token|key)=.+"),
    Row("", PRIVATE, param=r"_?token=(?!0x).{20,}|(?:password|passwd|api_?key|x-amz-signature)=.+"),

    Row("WordPress", PRIVATE, param="preview=true|(?:preview_id|elementor-preview|_ppp)=.+"),
    Row("WordPress", PRIVATE, param="(?:moderation-hash|customize_changeset_uuid)=.+"),
    Row("WordPress", CLUTTER, r"wp-(?:login|signup|register|activate|cron|trackback)\.php"),
    Row("WordPress", CLUTTER, r"(?:xmlrpc|wp-comments-post)\.php"),
    Row("WordPress", CLUTTER, r"wp-(?:admin|json)(?:/|$)|trackback/?$", is_word=True),
    Row("WordPress", CLUTTER, param="rest_route=.+|feed=(?:comments-)?(?:rss2?|atom|rdf)"),
    Row("WordPress", ACTION, param=r"share=(?:twitter|facebook|email|linkedin)|like_comment=\d+"),

    Row("Discuz", PRIVATE, param="(?:formhash|modthreadkey)=.+"),
    Row("Discuz", CLUTTER, r"member\.php$", "mod=(?:logging|register|lostpasswd|getpasswd)"),
    Row("Discuz", CLUTTER, r"logging\.php$", "action=login"),
    Row("Discuz", CLUTTER, r"connect\.php$", "mod=(?:login|config)"),
    Row("Discuz", CLUTTER, r"search\.php$", "mod=(?:forum|portal|group|user|curforum)|searchid=.+"),
    Row("Discuz", CLUTTER, r"misc\.php$", "mod=(?:seccode|secqaa|report|invite|mobile|stat)"),
    Row("Discuz", CLUTTER, r"forum\.php$", "mod=(?:ajax|attachment|image|rss)|inajax=1"),
    Row("Discuz", ACTION, r"forum\.php$", "mod=(?:post|misc|modcp|topicadmin)"),
    Row("Discuz", ACTION, r"post\.php$", "action=(?:reply|newthread|edit)"),
    Row("Discuz", ACTION, r"home\.php$", "mod=(?:spacecp|magic|task|follow)|do=(?:pm|notice)"),
    Row("Discuz", ACTION, r"portal\.php$", "mod=portalcp"),

    Row("DedeCMS", ACTION, r"plus/(?:stow|recommend|erraddsave|vote|digg_\w+|flink_add)\.php"),
    Row("DedeCMS", ACTION, r"plus/(?:car|posttocar|carbuyaction|shops_buyaction)\.php"),
    Row("DedeCMS", CLUTTER, r"plus/(?:count|disdls|download|feedback|feedback_ajax|\w+_js)\.php"),
    Row("DedeCMS", CLUTTER, r"plus/(?:search|advancedsearch|rss|qrcode)\.php"),
    Row("DedeCMS", CLUTTER, r"member/(?:login|index_do|reg_new|resetpassword|pm)\.php"),

    Row("EmpireCMS", ACTION, param="enews=.+"),
    Row("EmpireCMS", ACTION, r"e/(?:doinfo|shopsys|payapi|enews)/|e/public/(?:digg|report)/"),
    Row("EmpireCMS", CLUTTER, r"e/member/[a-z]", is_word=True),
    Row("EmpireCMS", CLUTTER, r"e/(?:doprint|search/result|public/(?:viewclick|onclick|showkey))"),
    Row("EmpireCMS", CLUTTER, r"e/(?:admin|search)/index\.php|e/downsys/(?:downsoft|doaction)"),
)

# Their links may be the only way to a real page.
FOLLOWED_ONLY = (
    Row("WordPress", CLUTTER, r"comment-page-\d+/?$"),
    Row("WordPress", CLUTTER, param=r"cpage=\d+", beside=r"(?:p|page_id)=\d+"),
    Row("WordPress", CLUTTER, param=r"attachment_id=\d+|embed=true"),
    Row("Discuz", CLUTTER, r"forum\.php$", "mod=redirect"),
    Row("Discuz", CLUTTER, r"archiver/(?:index\.php)?$", r"[ft]id-\d+.*|(?:action|[ft]id)=.+"),
    Row("Discuz", CLUTTER, r"archiver/[ft]id-\d+"),
    Row("EmpireCMS", CLUTTER, r"e/pl/(?:index\.php)?$", r"classid=\d+"),
    Row("EmpireCMS", CLUTTER, r"e/public/(?:gotonext|infourl|classurl)"),
)

_DISCUZ_ANY = r"page=1?|mobile=\w*|from(?:uid|user)=.*"
_THREAD_VIEW = rf"{_DISCUZ_ANY}|(?:extra|highlight|authorid|ordertype|from)=.*"
_FORUM_ORDER = (
    rf"{_DISCUZ_ANY}|filter=(?!typeid|sortid).*"
    "|(?:orderby|ascdesc|dateline|digest|specialtype|recommend|forumdefstyle)=.*"
)
FOLDS = (
    # Discuz: one thread by author, reversed, for print, or with the list the reader came from.
    Fold("/forum.php", "mod=viewthread", rf"{_THREAD_VIEW}|action=printable"),
    Fold("/viewthread.php", r"tid=\d+", rf"{_THREAD_VIEW}|action=printable"),
    Fold("/forum.php", "mod=forumdisplay", _FORUM_ORDER),
    Fold("/forumdisplay.php", r"fid=\d+", _FORUM_ORDER),
    # DedeCMS: the count of articles would give every list page a new address with each post.
    Fold("/plus/list.php", r"tid=\d+", r"totalresult=\d*|pageno=1"),
)
REWRITES = (
    # Discuz: the last number is the list page that the reader came from.
    (r"(/thread-\d+-\d+)-(?!1\.)\d+\.html\b", r"\1-1.html"),
    # Discuz: every post has an address that redirects into its thread.
    (r"/forum\.php\?mod=redirect&goto=findpost&ptid=([1-9]\d*)&pid=\d+",
     r"/forum.php?mod=viewthread&tid=\1"),
)
# fmt: on

_SUBJECTS = re.compile(
    r"/(?:docs?|documentation|wiki|tags?|topics?|category|help|reference|guides?|manual"
    r"|tutorials?|glossary|dict|dictionary|words?)/"
)
_ARTICLE = re.compile(
    r"/(?:blog|posts?|articles?|archives?|news|stories|(?:19|20)\d\d(?:/\d\d){1,2})"
    r"/[\w-]+(?:\.html?|/)?$"
)


class ClutterTable:
    """Finds the row for an address. Most match none, and cost one search of path and query."""

    def __init__(self, rows: tuple[Row, ...], folder: str = "/") -> None:
        self._folder = folder.lower()
        self._rows = [(row, re.compile(f"/(?:{row.path})"), re.compile(row.param)) for row in rows]
        self._any_path = re.compile("/(?:{})".format("|".join(r.path for r in rows if r.path)))
        self._any_param = re.compile("|".join(row.param for row in rows if not row.path))

    def verdict(self, target: str) -> Verdict | None:
        path, _, query = target.lower().partition("?")
        params = query.split("&") if query else []
        if not (self._any_path.search(path) or any(map(self._any_param.fullmatch, params))):
            return None
        for row, path_regex, param_regex in self._rows:
            if row.beside and not any(re.fullmatch(row.beside, param) for param in params):
                continue
            evidence = ""
            if row.path:
                found = path_regex.search(path)
                if not found or (row.is_word and self._is_subject(row, path, found.start())):
                    continue
                evidence = found[0]
            if row.param:
                param = next(filter(param_regex.fullmatch, params), None)
                if param is None:
                    continue
                evidence += "?" + (param.partition("=")[0] if row.reason is PRIVATE else param)
            return Verdict(row.reason, f"{row.source} {evidence}".lstrip())
        return None

    def _is_subject(self, row: Row, path: str, start: int) -> bool:
        # A site that lives in /blog/ has its real logout there.
        within = len(self._folder) - 1 if path.startswith(self._folder) else 0
        is_slug = row.reason is ACTION and _ARTICLE.search(path, within)
        return bool(is_slug or _SUBJECTS.search(path, 0, start + 1))


def folded(target: str) -> str:
    """The address of the page that a CMS duplicate shows. Any other address is unchanged."""
    if ".php?" not in target and "/thread-" not in target:
        return target
    for pattern, replacement in _REWRITES:
        target = pattern.sub(replacement, target)
    path, _, query = target.partition("?")
    for script, param, drop in _FOLDS:
        if path.endswith(script) and any(map(param.fullmatch, query.split("&"))):
            return without_params(target, drop.fullmatch)
    return target


_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in REWRITES]
_FOLDS = [(f.script, re.compile(f.param), re.compile(f.drop, re.IGNORECASE)) for f in FOLDS]
