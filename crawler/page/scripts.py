"""The addresses that a page's scripts write out in full, read without running them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from turbohtml import Document, Element

from crawler.page.directives import QUICK_REFRESH

MOST_PAGER_PAGES = 5000
_LONGEST_JUMP_TEXT = 200
_LONGEST_JUMP_CODE = 20_000

_ADDRESS = r"""\\?(["'`])((?:[^"'`\\\n<>{}]|\\/){1,2000}+)\\?\1"""
# Nothing is added to the address: the statement, the call or the string around it ends.
_WHOLE = r"""(?=[ \t]*+(?:[;,)}"'\\]|//|/\*|\Z|\r?\n\s{0,200}+(?![+.])))"""
_JUMP = re.compile(
    rf"location(?:(?:\.href)?\s*+=|\.(?:replace|assign|href)\s*+\()\s*+{_ADDRESS}{_WHOLE}"
)
_OPEN = re.compile(rf"window\.open\s*+\(\s*+{_ADDRESS}{_WHOLE}")
_OTHER_LOCATION = re.compile(
    r"(?:[\w$-]|(?:var|let|const)\s+"
    r"|(?<!window)(?<!document)(?<!self)(?<!top)(?<!parent)(?<!this)\.)\Z"
)
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_COMMENT = re.compile(rf"({_STRING}|\\.)|//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STATEMENT_END = re.compile(rf"{_STRING}|([{{}};])")
_CODE_TYPE = re.compile(r"|module|.*(?:java|ecma|j)script.*", re.IGNORECASE)

# A button is far likelier to act than a link is, so this is stricter than the rules for links.
_ACTS = re.compile(
    r"(?:^|[/=_?&])(?:del(?:ete)?|remove|cancel|clear|(?:log|sign|login)_?(?:out|off)|exit|quit"
    r"|vote|digg|buy|pay|checkout|(?:add_?(?:to_?)?)?cart|add|edit|save|(?:un)?subscribe)"
    r"(?:(?-i:[A-Z])\w{0,20}|_\w{1,20})?(?:\.(?:php|as[ph]x?|jsp|do|action)|/\d+|/?(?:[?&=]|$))",
    re.IGNORECASE,
)
_ACT_LABEL = re.compile(r"删除|退出|注销|清空|取消|(?:delete|remove|cancel|log ?out|sign ?out)\b")
_NEXT_LABEL = re.compile(r"下一?[页頁]|后一?页|(?:加载|查看)更多|next page|load more|older posts")
_SCRIPT_LINKS = 'a[href^="javascript:" i]:not([href="javascript:;"],[href^="javascript:void(0)"])'
_TURNS_PAGE = re.compile(
    r"""[\w.$: ]{0,40}?(?:page|postback|next|more|\((?:[^,]{0,30}, ?)?["']?\d++["']? ?[,)])""",
    re.IGNORECASE,
)
_CALL = re.compile(r"\b(?!void|alert|return|if)\w++\s*+\(")

_CONDITION = re.compile(r"\b(?:if|else|switch|case|while|for|catch)\b|&&|\|\||\?")
_FUNCTION = re.compile(r"function\b\s*+([\w$]*+)|=>")
_ON_LOAD = re.compile(r"set(?:Timeout|Interval)|load|ready|Loaded|(?:^|[\s$!]|jQuery)\(\s*+[f(]")
_DELAY = re.compile(r",\s*+(\d{1,9})\s*+\)")

_PAGE_VALUE = re.compile(r"(?:\.{0,2}/|\?\w|https?://)\S*|[\w/-]+\.(?:s?html?|php|aspx?|jsp)\b\S*")
_AROUND_VALUE = re.compile(
    r"""location(?:\.href)?\s*+=\s*+(["'])([^"']++)\1\s*+\+\s*+this\.[\w.\[\]]{0,60}?value\s*+"""
    r"""(?:\+\s*+(["'])([^"']*+)\3\s*+)?(?:[;}]|\Z)"""
)
_NUMBER = r"""["']?(\d{1,7})["']?\s*+,\s*+"""
_PAGER_CALL = re.compile(
    rf"""(?:createPage\w{{0,9}}|pageControl)\s*+\(\s*+(["'][^\d"'][\w-]*+["']\s*+,\s*+)?"""
    rf"""{_NUMBER}{_NUMBER}["']([\w-]++)["']\s*+,\s*+["']\.?(\w++)["']"""
)
_PAGER_COUNT = re.compile(r"""countPage\s*+=\s*+["']?(\d{1,7})""")
_PAGER_CURRENT = re.compile(r"""currentPage\s*+=\s*+["']?(\d{1,7})""")
_JOINT = re.compile(r"""["']\s*+\+\s*+["']""")
_PAGER_FILE = re.compile(r"""["'/]([\w-]+)_["']\s*+\+[^"']{1,40}+["']\.(s?html?)""")
_OTHER_PAGER = re.compile(r"(?<!function )createPage\w{0,9}\s*+\((?!\s*+[01]\s*+,)")


class ScriptLinks(NamedTuple):
    hrefs: list[str]
    """Raw, like those of `a`."""
    jump: str | None
    """The target of a page that is only a jump."""
    has_unread_pager: bool
    """Whether a script turns the pages, and its addresses are not written out."""


def read_scripts(document: Document, url: str) -> ScriptLinks:
    """`url` is the page's own. The tree must still hold its scripts, and is not changed."""
    hrefs: list[str] = []
    pages: list[str] = []
    scripts = document.select("script:not([src])")
    code = "\n".join([script.text for script in scripts])
    has_pager = "pageControl" in code or (
        "Page" in code and ("createPage" in code or "countPage" in code)
    )
    if has_pager or _may_jump(code):
        code = "\n;".join([_code_of_use(script, has_pager) for script in scripts])
        hrefs += _addresses(code)
        if has_pager:
            pages = _pager_pages(code, url)
            has_pager = not _PAGER_CALL.search(code) and bool(_OTHER_PAGER.search(code))
    on_load = ""
    for body in document.select("body[onload]"):
        hrefs += _addresses(on_load := body.attr("onload") or "")
    jump = _only_jump(document, scripts, on_load) if hrefs else None

    for element in document.select("[onclick]"):
        if _may_lead_on(handler := element.attr("onclick") or ""):
            has_pager |= _read_handler(element, handler, hrefs)
    for element in document.select(_SCRIPT_LINKS):
        if _may_lead_on(handler := unquote((element.attr("href") or "").partition(":")[2])):
            has_pager |= _read_handler(element, handler, hrefs)
    for element in document.select("select"):
        pages += _option_pages(element)
    return ScriptLinks(hrefs + pages, jump, has_pager and not pages)


def _may_jump(code: str) -> bool:
    # `find` is several times quicker than a regex's own search.
    for word, pattern in (("location", _JUMP), ("window.open", _OPEN)):
        start = -1
        while (start := code.find(word, start + 1)) >= 0:
            if pattern.match(code, start):
                return True
    return False


def _may_lead_on(handler: str) -> bool:
    return "location" in handler or "window.open" in handler or _turns_page(handler[:100])


@lru_cache(maxsize=1024)
def _turns_page(handler: str) -> bool:
    return bool(_TURNS_PAGE.match(handler))


def _code_of_use(script: Element, has_pager: bool) -> str:
    code = script.text
    if (has_pager and ("Page" in code or "pageControl" in code)) or _may_jump(code):
        return _without_comments(code) if _CODE_TYPE.fullmatch(script.attr("type") or "") else ""
    return ""


def _without_comments(code: str) -> str:
    return _COMMENT.sub(r"\1", code) if "//" in code or "/*" in code else code


def _jumps(code: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Each whole address that is safe to request, with its place in the code."""
    for found in pattern.finditer(code):
        start, address = found.start(), found[2].replace("\\/", "/").strip()
        if (
            any(mark in address for mark in "/.?")
            and not address.startswith(("#", "+", "javascript:"))
            and not address.endswith(("+", "="))
            and not _OTHER_LOCATION.search(code, max(0, start - 12), start)
            and "confirm" not in code[max(0, start - 200) : start]
            and not _ACTS.search(address)
        ):
            yield start, address


def _addresses(code: str) -> list[str]:
    return [address for pattern in (_JUMP, _OPEN) for _, address in _jumps(code, pattern)]


def _label(element: Element) -> str:
    """The start of a control's text. Nested controls must not each read all that they hold."""
    if label := element.attr("value") or element.attr("title"):
        return label[:40].lower()
    for node in islice(element.descendants, 6):
        if not isinstance(node, Element) and (label := node.text[:200].strip()):
            return label[:40].lower()
    return ""


def _read_handler(element: Element, code: str, hrefs: list[str]) -> bool:
    """Adds the handler's addresses. True if it has none, and yet leads to the next page."""
    if _may_jump(code) and (addresses := _addresses(_without_comments(code))):
        is_nofollow = "nofollow" in (element.attr("rel") or "").lower()
        if not is_nofollow and not _ACT_LABEL.match(_label(element)):
            hrefs += addresses
        return False
    if not _NEXT_LABEL.search(label := _label(element)):
        return False
    href = (element.attr("href") or "#").lower()
    is_control = href.startswith(("#", "javascript:")) and len(label) < 16
    return is_control and bool(_CALL.search(code) or "location" in code)


def _option_pages(select: Element) -> list[str]:
    handler = select.attr("onchange") or ""
    if not handler and select.attr("name") and select.closest("form"):
        return []
    values = [(option.attr("value") or "").strip() for option in select.select("option")]
    if around := _AROUND_VALUE.search(handler):
        # Only page numbers: other values would give every order and page size of a list.
        is_pager = values == [str(number) for number in range(1, len(values) + 1)]
        values = [around[2] + value + (around[4] or "") for value in values if is_pager]
    else:
        values = [] if "+" in handler else [*filter(_PAGE_VALUE.fullmatch, values)]
    return [value for value in values if not _ACTS.search(value)]


def _pager_pages(code: str, url: str) -> list[str]:
    """The pages of a static list: index.html, then index_1.html or index_2.html, and so on."""
    if call := _PAGER_CALL.search(code):
        box, count, current, name, ending = call.groups()
    elif (
        (counted := _PAGER_COUNT.search(code))
        and (shown := _PAGER_CURRENT.search(code))
        and (file := _PAGER_FILE.search(_JOINT.sub("", code)))
    ):
        box, count, current, (name, ending) = None, counted[1], shown[1], file.groups()
    else:
        return []
    number, total = int(current), int(count)
    if url.partition("?")[0].endswith(f"_{number}.{ending}"):
        # The first page links to all. The variant that names its box counts from 1.
        last = total if box else total - 1
        numbers = [n for n in (number - 1, number + 1) if 1 < n <= last]
    else:
        numbers = [*range(number + 1, number + min(total, MOST_PAGER_PAGES))]
    return [f"{name}_{n}.{ending}" for n in numbers]


def _only_jump(document: Document, scripts: list[Element], on_load: str) -> str | None:
    if len(document.select("a[href]")) > 3 or document.select_one("form, iframe, frame, video"):
        return None
    code = "\n;".join([*(_without_comments(script.text) for script in scripts), on_load])
    if len(code) > _LONGEST_JUMP_CODE:
        return None
    shown = len("".join(document.text.split()))
    for hidden in document.select("script, style, title"):
        shown -= len("".join(hidden.text.split()))
    if shown > _LONGEST_JUMP_TEXT:
        return None
    jumps = [*islice(_jumps(code, _JUMP), 10)]
    for start, address in jumps:
        # With a jump in each branch, the visitor leaves either way.
        if _runs_at_once(code, start, counts_else=start > jumps[0][0]):
            return address
    return None


def _runs_at_once(code: str, position: int, *, counts_else: bool) -> bool:
    """Whether the statement at `position` runs on loading, with no condition and no long wait."""
    heads, start = [], 0
    for token in _STATEMENT_END.finditer(code, 0, position):
        if token[1] == "{":
            heads.append(code[start : token.start()])
        elif token[1] == "}" and heads:
            heads.pop()
        if token[1]:
            start = token.end()
    for head in (*heads, code[start:position]):
        if _CONDITION.search(head) and not (counts_else and head.strip() == "else"):
            return False
        if function := _FUNCTION.search(head):
            is_called = function[1] and code.count(function[1]) > 1
            if not (is_called or _ON_LOAD.search(head)) or "click" in head:
                return False
    delay = _DELAY.search(code, max(0, code.find("setTimeout"))) if "setTimeout" in code else None
    return not delay or int(delay[1]) <= QUICK_REFRESH * 1000
