"""Pages with nothing of their own and nothing to show: empty lists, and the pages of a trap."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from crawler.judge.standing import Standing
from crawler.reasons import Reason, Verdict
from crawler.site.families import family_of, section_of
from crawler.site.filters import has_page_number
from crawler.site.noise import Noise
from crawler.site.template import shared_links
from crawler.store import links, traps, verdicts
from crawler.store.contents import PageKind
from crawler.store.database import Database
from crawler.store.verdicts import PageOutline

_BARE = (PageKind.BARE, PageKind.SAYS_EMPTY, PageKind.RANDOM)
_TELLING = (PageKind.SAYS_EMPTY, PageKind.RANDOM)
_LEAST_FOR_A_SIDEBAR = 10
_LEAST_FOR_A_PLACEHOLDER = 5


def empty_pages(
    db: Database,
    pages: list[PageOutline],
    standing: bytearray,
    noise: Noise,
    template_links: frozenset[int],
) -> Iterator[tuple[int, Verdict]]:
    """`pages` are those that are no articles.

    A script may fill a bare page, so being bare is not enough. It must also say that it is empty,
    be one of a family of lists, or lie in a trap where no real page links to it.
    """
    confirmed = set(traps.confirmed(db))
    families = {page.id: family_of(page.url) for page in pages}
    bare = {
        page.id: page
        for page in pages
        if page.kind in _BARE
        or (page.is_thin and confirmed.intersection((families[page.id], section_of(page.url))))
    }
    if not bare:
        return
    in_trap = {
        id: pattern
        for id, page in bare.items()
        if confirmed
        for pattern in {section_of(page.url), families[id]} & confirmed
    }
    shown = {
        id: array("I", [to for to in set(targets) - template_links if standing[to] == Standing.IN])
        for id, targets in links.of(db, bare)
    }
    by_trap = ((pattern, shown[id]) for id, pattern in in_trap.items())
    sidebars = shared_links(by_trap, _LEAST_FOR_A_SIDEBAR)
    lists = {page.id for page in pages if page.kind == PageKind.TEASERS} - bare.keys()
    for id, targets in shown.items():
        sidebar = sidebars.get(in_trap.get(id, ""), set())
        items = sum(to not in bare and to not in sidebar for to in targets)
        if items > (noise.random_links(bare[id].url) if id in in_trap else 0):
            lists.add(id)
    lists |= _last_pages(bare, in_trap, shown, sidebars, lists)
    # A menu of lists is no empty list. The month before a full one is.
    menus = {
        id
        for id, targets in shown.items()
        if id not in in_trap and any(to in lists and families[to] != families[id] for to in targets)
    }
    empty = {id: page for id, page in bare.items() if id not in lists and id not in menus}
    of_lists = Counter(families[id] for id in lists)
    of_empty = Counter(
        families[id] for id, page in empty.items() if page.kind == PageKind.SAYS_EMPTY
    )
    inside = {page.id for page in pages if families[page.id] in confirmed} | in_trap.keys()
    unvouched = _unvouched(db, {id for id in empty if id in in_trap}, standing, inside)
    for id, page in empty.items():
        if page.is_named and page.kind not in _TELLING:
            continue
        if id in in_trap and (
            id in unvouched or page.kind in _TELLING or of_lists[families[id]] > 1
        ):
            yield id, Verdict(Reason.TRAP, in_trap[id])
        elif page.kind == PageKind.SAYS_EMPTY:
            # Where every list of a kind says so, that is a placeholder which a script replaces.
            if of_lists[families[id]] or of_empty[families[id]] < _LEAST_FOR_A_PLACEHOLDER:
                yield id, Verdict(Reason.EMPTY, families[id])
        elif of_lists[families[id]] > 1 and not shown[id]:
            yield id, Verdict(Reason.EMPTY, families[id])


def recombined_lists(
    db: Database, standing: bytearray, template_links: frozenset[int]
) -> Iterator[tuple[int, Verdict]]:
    """A trap's lists that show only what its shorter addresses do, and that only it links to.

    Later pages of a list stay, since those of two tags may well hold the same posts.
    """
    if not (confirmed := set(traps.confirmed(db))):
        return
    inside = {
        page.id: page
        for page in verdicts.outlines_with_barren(db)
        if standing[page.id] == Standing.IN and family_of(page.url) in confirmed
    }
    targets, shown, suspects = dict(links.of(db, inside)), set[int](), set[int]()
    for page in sorted(inside.values(), key=lambda page: (len(page.url), page.url)):
        linked = set(targets.get(page.id, ())) - template_links
        items = {to for to in linked if standing[to] == Standing.IN and to not in inside}
        adds_nothing = page.barren and items and items <= shown
        if adds_nothing and not (page.is_named or has_page_number(page.url)):
            suspects.add(page.id)
        shown |= items
    for id in _unvouched(db, suspects, standing, set(inside)):
        yield id, Verdict(Reason.TRAP, family_of(inside[id].url))


def _last_pages(
    bare: dict[int, PageOutline],
    in_trap: dict[int, str],
    shown: Mapping[int, Collection[int]],
    sidebars: dict[str, set[int]],
    lists: set[int],
) -> set[int]:
    """What looks like a sidebar may be a list's last page, repeated for ever. One is kept."""
    repeated = {name: {to for to in ids if to not in bare} for name, ids in sidebars.items()}
    first: dict[str, PageOutline | None] = {}
    for id in sorted(in_trap, key=lambda id: (len(bare[id].url), bare[id].url)):
        items = repeated.get(in_trap[id])
        if items and items.issubset(shown[id]):
            first.setdefault(in_trap[id], bare[id])
            if id in lists or bare[id].kind in _TELLING:
                first[in_trap[id]] = None
    return {page.id for page in first.values() if page}


def _unvouched(db: Database, suspects: set[int], standing: bytearray, inside: set[int]) -> set[int]:
    for source, targets in links.every(db) if suspects else ():
        if standing[source] == Standing.IN and source not in inside:
            suspects.difference_update(targets)
    return suspects
