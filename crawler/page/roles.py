"""What a tag means for a page's own content, as one character."""

import re
from collections.abc import Callable

BLOCK = "\x01"
INLINE = "\x02"
LINK = "\x03"
UNLINK = "\x04"
MEDIA = "\x05"
MAIN = "\x06"
HEART = "\x07"
"""Found in the content only, so a box that holds one is a wrapper whatever its name."""
FURNITURE = "\x0e"
"""Opens a box that is never content."""
NAMED = "\x0f"
"""Opens a box with the name of a template's part."""
HINTED = "\x10"
"""Opens a box whose name has such a word among others: `sidebar-left` may be either."""
HEADER = "\x11"
MUTE = "\x12"
"""Opens a box whose images count and whose text does not."""
ICON = "\x13"
"""An icon that labels a counter. EYE takes its place in the text."""
EYE = "👁"
BOXES = MAIN + FURNITURE + NAMED + HINTED + HEADER + MUTE

_BY_ELEMENT = {
    **dict.fromkeys(("nav", "aside", "footer", "select", "svg", "template", "dialog"), FURNITURE),
    **dict.fromkeys(("img", "iframe", "frame", "embed", "video", "audio", "source"), MEDIA),
    "main": MAIN,
    "noscript": MUTE,
    "/a": UNLINK,
}
_INLINE = re.compile(
    "/?(?:a|abbr|b|bdi|big|button|cite|code|del|em|font|i|ins|kbd|label|mark|nobr|picture|q|s"
    "|small|span|strong|sub|sup|time|tt|u|var|wbr)"
)
_LABELS = re.compile(r"""\s(class|id|role|itemprop)\s*=\s*(?:"([^"]*)|'([^']*)|(\S+))""", re.I)
_LANDMARKS = {"navigation", "complementary", "contentinfo", "banner", "search", "timer", "dialog"}
_HEART = re.compile(r"(?:entry|post|article)-?(?:content|body)|wp-block-post-content|t-f")
_PART = re.compile(
    r"""(?:(?:site|page|global|main|top|bottom|sub|my)-?)?
        (?: side-?(?:bar|r|nav|menu|column|col)?|aside|nav(?:bar|igation)?|foot(?:er)?
          | bread-?crumbs?|crumbs?|pagination|pager|(?:dede-|e)pages|copyright|tool-?bar ) -?\d*
      | (?:site|global|top)-?(?:header|bar|menu)|header-top|masthead|colophon|main-?menu
      | widget(?:-area)?|(?:friend-?|f)links?|sharedaddy|share|marquee
      | ads?|adv|adsbygoogle|advert(?:isement|ising)?|sponsor(?:ed|s)?|guanggao|gg\d*
      | related|recommend(?:ed|ations)?|tuijian|xiangguan|up-?sells|cross-sells
      | (?:hot|popular|random|recent|related)-?(?:news|posts?|articles?|list|products?|box)
      | comments(?:-area)?|comment-?list|respond|cookie-(?:notice|banner|consent|bar)
      | (?:post-?|page-?|entry-?)?(?:views|hits|clicks)(?:-?(?:count|num))?|counter|clock|countdown
      | (?:view|read|hit|click|visit|like|comment|digg)s?-?(?:count|counter|num)|time-?ago
      | (?:current|local|now|server)-?(?:time|date)|busuanzi-[a-z-]+
      | wp-block-(?:comments|latest-posts|latest-comments|calendar|tag-cloud|rss)
      | (?:wp-block-)?(?:post|entry)-comments(?:-(?:form|count|link))?|comments-title
      | pright|newdigg|dede-comment                       # DedeCMS
      | toptb|sd|ft|pls|jammer|debuginfo|online  # Discuz
    """,
    re.VERBOSE,
)
_HINT = re.compile(
    r"(?:side-?bar|side|aside|footer|navbar|related|recommend|ads?|advert)-.+"
    r"|.+-(?:side-?bar|aside|ads?|recommend)"
    r"|(?:left|right)-?(?:side|side-?bar|bar)|side-?(?:bar)?(?:left|right|box)"
)
# These say how the box is laid out, or how a CMS filed the post in it.
_MODIFIER = re.compile(
    r"(?:has|with|without|no|is|show|hide|layout|content|category|tag|product)-"
    r"|.*-(?:has|with|no|layout|effects?|dish(?:es)?|description|details?|title)\b"
)
_ICON = re.compile(
    r"(?:fa|icon|glyphicon|bi|layui-icon|el-icon|dashicons)-"
    r"(?:eye|views?|heart|like|thumbs?|comments?|fire|read|liulan|yuedu|pinglun|(?:dian)?zan)[\w-]*"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_+|--")
_UNSEEN = re.compile(r"display\s*:\s*none")

_LONGEST_KEPT = 300
_MOST_KEPT = 20_000


class _Memo(dict[str | None, str]):
    """A site repeats the same few tags, and a dictionary finds them with no Python call.

    A key is what stands between `<` and `>`, or None for a comment or a script.
    """

    def __init__(self, read: Callable[[str], str]) -> None:
        self.read = read

    def __missing__(self, tag: str | None) -> str:
        answer = self.read(tag or "wbr")
        if len(self) > _MOST_KEPT:
            self.clear()
        if not tag or len(tag) <= _LONGEST_KEPT:
            self[tag] = answer
        return answer


def _element(tag: str) -> str:
    """The lower-case name, with its slash if it is an end tag."""
    return tag.split(maxsplit=1)[0].rstrip("/").lower()


def _role(tag: str) -> str:
    element = _element(tag)
    if element in _BY_ELEMENT:
        return _BY_ELEMENT[element]
    if element == "a":
        return LINK if len(tag) == 1 or "href" in tag.lower() else INLINE
    if element in ("html", "body"):
        return BLOCK
    if element == "span" and _UNSEEN.search(tag):
        return NAMED
    labels = [(name.lower(), "".join(value)) for name, *value in _LABELS.findall(tag)]
    if labels and (role := _named_role(element, labels)):
        return role
    if element == "h1":
        return BLOCK if re.search("logo|site|widget", tag) else HEART
    if element == "header":
        return HEADER
    return INLINE if _INLINE.fullmatch(element) else BLOCK


def _named_role(element: str, labels: list[tuple[str, str]]) -> str | None:
    if ("role", "main") in labels:
        return MAIN
    if any(name == "role" and value in _LANDMARKS for name, value in labels):
        return NAMED
    names = [
        name
        for label, value in labels
        # Documents name a section after its heading: `id="navigation"` is then content.
        if label != "id" or element not in ("section", "dt", "h1", "h2", "h3", "h4")
        for name in _CAMEL.sub("-", value[:_LONGEST_KEPT]).lower().split()
    ]
    if any(map(_HEART.fullmatch, names)):
        return HEART
    if element in ("article", "form", "h1") or any("price" in name for name in names):
        return None
    if element in ("i", "span") and any(map(_ICON.fullmatch, names)):
        return ICON
    if "header" in names:
        return HEADER
    if any(map(_PART.fullmatch, names)) or ("id", "secondary") in labels:
        return NAMED
    # Old WordPress themes count the comments in a heading, and have no box around them.
    if element == "h3" and ("id", "comments") in labels:
        return NAMED
    if any(_HINT.fullmatch(name) and not _MODIFIER.match(name) for name in names):
        return HINTED
    return None


element_of = _Memo(_element).__getitem__
role_of = _Memo(_role).__getitem__
