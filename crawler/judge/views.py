"""Views of other pages: a list with a filter or in another order, and a print version."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from crawler.judge.standing import Standing
from crawler.page import blocks
from crawler.reasons import Reason, Verdict
from crawler.site.families import family_of
from crawler.site.filters import ENDING, Pieces, address_pieces, is_page_number, plain_title
from crawler.store import contents, links, verdicts
from crawler.store.contents import PageKind
from crawler.store.database import Database
from crawler.store.verdicts import PageOutline
from crawler.urls.site import target_of

_ORDER = re.compile(r"sort|order|filter|\b(?:by|dir|view|mode|limit|per_?page|page_?size)\b", re.I)
_PRINT = re.compile(
    r"[/?&=_.-](?:do)?print(?:able|er-?friendly|page|view|version)?(?:[/?&=_.-]|\Z)", re.I
)
_MOST_PIECES = 12
_FEW = 3
_TITLE_PARTS = re.compile(r"\s[-–—]\s|[|_]")
_PROFILE_TITLES = ("%的个人资料%", "%的个人主页%", "%的个人空间%", "%用户资料%", "%'s profile%")
_SEARCH = re.compile(r"[/?&=](\w{0,8}(?<!re)search)(?:\.\w+)?[/=?&-]+[^/]", re.IGNORECASE)
_SEARCH_TITLE = re.compile(
    r"^\W*(?:搜索|search(?:ed)? for\b)|搜索结果|search results", re.IGNORECASE
)


class _Member(NamedTuple):
    filters: int
    """How many its address adds to that of `base`."""
    page: PageOutline
    base: PageOutline


def list_views(
    db: Database,
    pages: list[PageOutline],
    standing: bytearray,
    template_links: frozenset[int],
    site_title: str,
) -> Iterator[tuple[int, Verdict]]:
    """A list is a view if its address adds to another's, and it has nothing more to say or show.

    `pages` may hold duplicates, since a list's views may build on any of its addresses.
    """
    site_title = plain_title(site_title)
    pages = sorted(pages, key=lambda page: (len(page.url), page.url))
    pieces = {page.id: address_pieces(page.url) for page in pages}
    by_address: dict[Pieces, PageOutline] = {}
    for page in pages:
        by_address.setdefault(_key(pieces[page.id]), page)
    groups: defaultdict[str, list[_Member]] = defaultdict(list)
    for page in pages:
        if standing[page.id] == Standing.IN:
            base = _base(page, pieces[page.id], by_address) or page
            filters = _filters(pieces[page.id], pieces[base.id])
            groups[plain_title(base.title)].append(_Member(filters, page, base))
    for title, members in groups.items():
        if not any(member.filters for member in members):
            continue
        targets = dict(links.of(db, (member.page.id for member in members)))
        lists = template_links.union(member.page.id for member in members)
        shown: set[int] = set()
        # The list's own later pages go first, since they show all that there is.
        for filters, page, base in sorted(members, key=lambda member: member.filters):
            linked = targets.get(page.id, ())
            items = {id for id in linked if standing[id] == Standing.IN and id not in lists}
            added = " ".join(piece for piece in pieces[page.id] if piece not in pieces[base.id])
            if filters and items <= shown and not page.is_named:
                address_tells = filters > 1 or _ORDER.search(added)
                # Without a word for it, a view must show the same list, under a title that tells.
                if address_tells or (
                    items and title != site_title and _says_no_more(db, page, base)
                ):
                    yield page.id, Verdict(Reason.VIEW, base.url)
            shown |= items


def search_results(pages: list[PageOutline]) -> Iterator[tuple[int, Verdict]]:
    """Lists whose address and title both speak of a search, where no form gave them away."""
    for page in pages:
        if (found := _SEARCH.search(target_of(page.url))) and _SEARCH_TITLE.search(page.title):
            yield page.id, Verdict(Reason.SEARCH, found[1])


def profiles(db: Database) -> Iterator[tuple[int, Verdict]]:
    """A family whose pages are titled as members' profiles."""
    pages = verdicts.outlines_like(db, "title", *_PROFILE_TITLES)
    sizes = Counter(family_of(page.url) for page in pages)
    articles = verdicts.long_pages(db, [page.id for page in pages])
    for page in pages:
        if sizes[family_of(page.url)] >= _FEW and not page.is_named and page.id not in articles:
            yield page.id, Verdict(Reason.PROFILE, page.title)


def print_views(db: Database, standing: bytearray) -> Iterator[tuple[int, Verdict]]:
    """A page whose address says "print", where another has its headline and its number."""
    prints = defaultdict(list)
    for page in verdicts.outlines_like(db, "url", "%print%"):
        if standing[page.id] == Standing.IN and _PRINT.search(target_of(page.url)):
            prints[_headline(page.title)].append(page)
    # A title that many pages share proves nothing.
    prints = defaultdict(list, {name: each for name, each in prints.items() if len(each) <= _FEW})
    for id, url, title in verdicts.titles(db) if prints else ():
        if standing[id] == Standing.IN and not _PRINT.search(target_of(url)):
            waiting = prints.get(_headline(title), [])
            for page in [page for page in waiting if _name_of(url) in _names_in(page.url)]:
                waiting.remove(page)
                yield page.id, Verdict(Reason.VIEW, url)


def _headline(title: str) -> str:
    return _TITLE_PARTS.split(title.removeprefix("打印").strip(" -:："))[0].strip()


def _names_in(url: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", ENDING.sub("", target_of(url)))


def _name_of(url: str) -> str:
    """The longest number in the address, else its last word."""
    names = _names_in(url)
    return max(filter(str.isdigit, names), key=len, default=names[-1] if names else "")


def _key(pieces: Pieces) -> Pieces:
    return tuple(sorted(pieces))


def _base(
    page: PageOutline, pieces: Pieces, by_address: dict[Pieces, PageOutline]
) -> PageOutline | None:
    """The list with the shortest address of which this one may be a view."""
    if len(pieces) > _MOST_PIECES:
        return None
    # The home page is above every folder, which makes none of them its view.
    shortest = 1 if all("=" in piece for piece in pieces[1:]) else 2
    shorter = [pieces[:end] for end in range(shortest, len(pieces))]
    without_one = [pieces[:at] + pieces[at + 1 :] for at in range(1, len(pieces))]
    parents = [
        parent
        for each in shorter + without_one
        if len(each) >= shortest and (parent := by_address.get(_key(each)))
    ]
    for parent in parents:
        if plain_title(parent.title) == plain_title(page.title):
            return parent
    # Two filters that each have a list of their own make no third topic, whatever the title.
    filtered = [
        each
        for each, piece in zip(without_one, pieces[1:], strict=True)
        if _key(each) in by_address and not is_page_number(piece)
    ]
    for one, other in combinations(filtered if page.kind != PageKind.TEXT else (), 2):
        if base := by_address.get(_key(tuple(piece for piece in one if piece in other))):
            return base
    return None


def _says_no_more(db: Database, page: PageOutline, parent: PageOutline) -> bool:
    if page.kind != PageKind.TEXT or page.sketch == parent.sketch:
        return True
    # A list of one item does not show that it is a list, but it has the slots of its parent.
    own, theirs = (blocks.unpack(contents.blocks_of(db, each.id)) for each in (page, parent))
    shared = {block.exact for block in theirs}
    of_items = {block.slot | blocks.LONG for block in theirs if block.flags & blocks.TEASERS}
    texts = {
        block.slot | blocks.LONG
        for block in own
        if block.exact not in shared and not block.flags & (blocks.TITLE | blocks.PICTURE)
    }
    return bool(texts) and texts <= of_items


def _filters(pieces: Pieces, base: Pieces) -> int:
    added = [piece for piece in pieces if piece not in base]
    if any(piece.startswith(("lang=", "language=", "locale=", "hl=")) for piece in added):
        return 0
    return sum(not is_page_number(piece) for piece in added)
