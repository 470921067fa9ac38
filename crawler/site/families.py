"""An address family: the URLs that differ only in what names a page. It is written as a glob."""

import re
from functools import lru_cache

from crawler.urls.site import target_of

# These parameters choose what kind of page is shown, and not which page.
_ROUTE = re.compile(
    r"(?:[acmr]|mod|mode|module|act|action|do|op|controller|route|view|option|task|feed)"
    r"=[A-Za-z_/.]{1,30}"
)
_WORD = re.compile(r"[A-Za-z_.]{1,20}(?:-[A-Za-z]{1,12})?")
_PREFIX = re.compile(r"((?:[A-Za-z]{1,12}[-_]){1,2}|[A-Za-z]{1,8})\d[\d_-]*")
_ENDING = re.compile(r"\.[A-Za-z]{2,5}\Z")
_NUMBERS = str.maketrans("123456789", "0" * 9)
_LAST_VALUE = re.compile(r"[A-Za-z0-9%]{1,200}+(?=(?:/|\.\w+)?\Z)")
_PAGE_NUMBER = re.compile(r"[/?&](?:page[ds]?|page_?no|p|pn|pg|start|offset)[=/]\d+", re.IGNORECASE)
_IN_A_NAME = re.compile(r"(?:%[0A-Fa-f]{0,2}|0)+|(?<=.{30}).+")
_DEEPEST = 6


def family_of(url: str) -> str:
    """Such as `/news/*/*.html`, `/forum.php?mod=viewthread&tid=*` or `/?company/*.html`."""
    return _family(target_of(url).translate(_NUMBERS))


def section_of(url: str) -> str:
    """A wider family: all queries of one script or route, else all of the first folder."""
    path, mark, query = target_of(url).translate(_NUMBERS).partition("?")
    if not mark:
        folder, slash, _rest = path[1:].partition("/")
        return f"/{_folder(folder)}/*" if slash else family_of(url)
    first = query.partition("&")[0]
    if "=" not in first:
        route = _WORD.match(first)
        return f"{_path(path, True)}?{route[0].rstrip('_') if route else ''}*"
    return f"{_path(path, True)}?{first if _ROUTE.fullmatch(first) else ''}*"


def is_next_page(url: str, other: str) -> bool:
    """Whether `other` may go on from `url`: it has another last value, or adds a page number."""
    if family_of(url) == family_of(other):
        return _LAST_VALUE.sub("", url) == _LAST_VALUE.sub("", other) or (
            _PAGE_NUMBER.sub("", url) == _PAGE_NUMBER.sub("", other)
        )
    return _PAGE_NUMBER.sub("", other).rstrip("/") == url.rstrip("/")


@lru_cache(maxsize=4096)
def _family(target: str) -> str:
    path, mark, query = target.partition("?")
    if not mark:
        return _path(path, False)
    params = map(_parameter, query.split("&")[:_DEEPEST])
    family = f"{_path(path, True)}?{'&'.join(params)}"
    return family if family.endswith("*") or query.count("&") < _DEEPEST else family + "*"


def _parameter(param: str) -> str:
    name, equals, _value = param.partition("=")
    if not equals:  # A path in the query, as PbootCMS has it.
        return _path(param, "/" not in param.rstrip("/"))
    return param if _ROUTE.fullmatch(param) else f"{_IN_A_NAME.sub('*', name)}=*"


def _path(path: str, keeps_name: bool) -> str:
    slash = "/" * path.endswith("/")
    *folders, name = path.removesuffix("/").split("/")
    if len(folders) > _DEEPEST:
        return "/".join(map(_folder, folders[:_DEEPEST])) + "/*"
    ending = found[0] if (found := _ENDING.search(name)) else ""
    stem = name.removesuffix(ending)
    stem = _folder(stem) if keeps_name else _numbered(stem)
    return "/".join([*map(_folder, folders), stem + ending]) + slash


def _folder(name: str) -> str:
    return name if _WORD.fullmatch(name) else _numbered(name)


def _numbered(name: str) -> str:
    prefix = _PREFIX.fullmatch(name)
    return name and (prefix[1] + "*" if prefix else "*")
