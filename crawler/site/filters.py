"""What the address of a list chooses: its topic, its filters and its page."""

import re

from crawler.urls.site import origin_of, target_of

Pieces = tuple[str, ...]

ENDING = re.compile(r"\.(?:s?html?|php|aspx?|jsp)\b")

_PAGE_NUMBER = re.compile(
    r"(?:(?:[a-z_]*page(?!_?size)[a-z_]*|p|pn|pg|st|start|offset)[=/_-]?)?\d+|(?:cursor|after)=.*",
    re.IGNORECASE,
)
_PIECE = re.compile(r"(?:page[ds]?|p)/\d+|[^/?&]+", re.IGNORECASE)
_NUMBER_FIELD = re.compile(r"[-_](?=\d+(?:[-_]|\Z))")
_SAYS_NOTHING = re.compile(r"0|index|default|[^=]*=(?:0|all)?|(?:page[ds]?|p)[=/]1", re.IGNORECASE)
_PAGE_IN_TITLE = re.compile(r"第\s*\d+\s*页|\bpage \d+(?: of \d+)?|[\W_]+", re.IGNORECASE)
_LEAST_CODED = 3


def address_pieces(url: str) -> Pieces:
    """The host, then each folder, number and parameter that chooses something."""
    found = [origin_of(url)]
    for piece in _PIECE.findall(ENDING.sub("", target_of(url))):
        found += [piece] if "=" in piece else _fields(piece)
    return tuple(piece for piece in found if not _SAYS_NOTHING.fullmatch(piece))


def _fields(segment: str) -> list[str]:
    """In `list-3-0-2-1`, each number but the page's is a filter that its place names."""
    name, *numbers = _NUMBER_FIELD.split(segment)
    if len(numbers) < _LEAST_CODED:
        return [name, *numbers]
    *filters, page = numbers
    return [name, *(f"f{at}={value}" for at, value in enumerate(filters)), f"page={page}"]


def is_page_number(piece: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(piece))


def has_page_number(url: str) -> bool:
    return any(map(is_page_number, address_pieces(url)))


def plain_title(title: str) -> str:
    """What all pages of a list have in common."""
    return _PAGE_IN_TITLE.sub("", title)
